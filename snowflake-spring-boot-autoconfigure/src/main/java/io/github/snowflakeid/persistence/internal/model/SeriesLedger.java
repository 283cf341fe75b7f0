package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.series.internal.OpenTransaction;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows each number that a series gives to an entity, until its transaction ends.
 *
 * <p>A number is pending from the moment that it is drawn until its row is inserted, and again if that row is deleted.
 * A transaction with a pending number does not commit. A rollback, to a savepoint too, undoes every change to these
 * records, just as the database undoes the rows and the series' count. The records belong to the transaction, so only
 * its thread touches them.
 */
public final class SeriesLedger {

    private final Predicate<Runnable> afterLastWrite;

    /** For a layer that writes each row at once. */
    SeriesLedger() {
        this(check -> false);
    }

    /**
     * For a layer that may write rows inside the commit, after Spring's callbacks.
     *
     * @param afterLastWrite arranges for the given check to run after those writes, and returns true; or returns false
     *     if the current transaction will have no such writes
     */
    public SeriesLedger(Predicate<Runnable> afterLastWrite) {
        this.afterLastWrite = afterLastWrite;
    }

    /** Takes a number for the object that will hold it. */
    public Object draw(KeyType type, Supplier<Object> values, Object holder) {
        Object value = values.get();
        // Our series has refused by now if there is no transaction, but a test's stand-in needs none.
        OpenTransaction transaction = OpenTransaction.ifAny();
        if (transaction != null) {
            transaction.attachment(this, () -> new Page(transaction)).add(new Drawn(type, value), holder);
        }
        return value;
    }

    /** Has a rollback run the step, if the member then holds a number that this transaction drew. */
    public void unsetOnRollback(KeyType type, Supplier<@Nullable Object> member, Runnable unset) {
        Page page = page();
        if (page != null) {
            page.transaction.onRollback(() -> {
                if (page.holders.containsKey(new Drawn(type, member.get()))) {
                    unset.run();
                }
            });
        }
    }

    /** Whether this transaction drew the number for this very object. */
    @SuppressWarnings("ReferenceEquality")
    public boolean wasDrawnFor(KeyType type, @Nullable Object value, Object holder) {
        Page page = page();
        return page != null && page.holders.get(new Drawn(type, value)) == holder;
    }

    public boolean isPending(KeyType type, @Nullable Object value) {
        Page page = page();
        return page != null && page.pending.contains(new Drawn(type, value));
    }

    /** Refuses a value that a new entity brings along, unless the entity is making another try at its insert. */
    public void admit(KeyType type, @Nullable Object value, Object holder) {
        if (!type.allowAssigned() && !(isPending(type, value) && wasDrawnFor(type, value, holder))) {
            throw type.preset("");
        }
    }

    /** Records an insert, and returns whether the number was pending. */
    public boolean inserted(KeyType type, @Nullable Object value) {
        Page page = page();
        return page != null && page.setPending(new Drawn(type, value), false);
    }

    /** Records a deletion. That of a row from an earlier transaction is the application's own decision. */
    public void deleted(KeyType type, @Nullable Object value) {
        Page page = page();
        Drawn number = new Drawn(type, value);
        if (page != null && page.holders.containsKey(number)) {
            page.setPending(number, true);
            if (page.transaction.isPastLastCheck()) {
                page.requireNonePending();
            }
        }
    }

    private @Nullable Page page() {
        OpenTransaction transaction = OpenTransaction.ifAny();
        return transaction == null ? null : transaction.attachment(this);
    }

    private record Drawn(KeyType type, @Nullable Object value) {}

    /** The records of one transaction. */
    private final class Page {

        final OpenTransaction transaction;
        final Map<Drawn, Object> holders = new HashMap<>();
        final Set<Drawn> pending = new LinkedHashSet<>();

        Page(OpenTransaction transaction) {
            this.transaction = transaction;
        }

        void add(Drawn number, Object holder) {
            if (holders.isEmpty() && !afterLastWrite.test(this::requireNonePending)) {
                transaction.beforeCommit(this::requireNonePending);
            }
            holders.put(number, holder);
            transaction.onRollback(() -> holders.remove(number));
            setPending(number, true);
        }

        /** Returns whether that was a change. */
        boolean setPending(Drawn number, boolean isPending) {
            boolean changed = isPending ? pending.add(number) : pending.remove(number);
            if (changed) {
                transaction.onRollback(isPending ? () -> pending.remove(number) : () -> pending.add(number));
            }
            return changed;
        }

        void requireNonePending() {
            if (!pending.isEmpty()) {
                Drawn first = pending.iterator().next();
                throw first.type()
                        .misuse(
                                "took " + Messages.quote(Objects.toString(first.value()))
                                        + " from its series, but no row with that number is stored, so a commit"
                                        + " would leave a gap",
                                "Insert every entity that gets a number, and do not remove or detach it in the same"
                                        + " transaction. If its insert fails, let the transaction roll back.");
            }
        }
    }
}
