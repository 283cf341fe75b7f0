package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A database transaction that can still commit or roll back, and what must happen when it does.
 *
 * <p>Spring cannot say whether a transaction is still open. In the callbacks after a commit it reports an active one,
 * and a {@code @Transactional} method joins it. So each transaction gets one of these when it begins. As the first of
 * the transaction's synchronizations, it hears of the end before any application code runs, and leaves the thread's
 * chain of open transactions. A number is taken only in a transaction that is in that chain.
 */
public final class OpenTransaction implements TransactionSynchronization, PriorityOrdered {

    private static final ThreadLocal<@Nullable OpenTransaction> INNERMOST = new ThreadLocal<>();

    private enum Moment {
        BEFORE_COMMIT,
        COMMIT,
        ROLLBACK
    }

    private record Step(Moment moment, Runnable action) {}

    private final DataSource dataSource;

    /** Spring's holder of the connection, which is bound to the thread unless the transaction is suspended. */
    private final Object holder;

    private final @Nullable OpenTransaction outer = INNERMOST.get();
    private final List<Step> steps = new ArrayList<>();
    private final Map<Object, Object> attachments = new HashMap<>();

    /** How many steps there were at each savepoint. */
    private @Nullable IdentityHashMap<Object, Integer> savepoints;

    /** A check that no rollback to a savepoint takes away. */
    private @Nullable Runnable lastingCheck;

    private boolean over;

    private OpenTransaction(DataSource dataSource, Object holder) {
        this.dataSource = dataSource;
        this.holder = holder;
    }

    /** Follows the transaction that the holder belongs to, which the caller knows to be open. */
    static OpenTransaction follow(DataSource dataSource, Object holder) {
        OpenTransaction transaction = new OpenTransaction(dataSource, holder);
        TransactionSynchronizationManager.registerSynchronization(transaction);
        INNERMOST.set(transaction);
        return transaction;
    }

    /** The one transaction in which a number can be taken and taken back. The title begins a refusal's sentence. */
    public static OpenTransaction current(String title) {
        Map<DataSource, Object> open = holders();
        if (open.isEmpty()) {
            throw refusal(
                    title + " was called outside a transaction that can still roll back its number.",
                    "Call it in the @Transactional method that writes the document. In a listener or callback that runs"
                            + " after a commit, that method needs REQUIRES_NEW. The transaction manager must be a"
                            + " JdbcTransactionManager or a JpaTransactionManager, and must have a DataSource.");
        }
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw refusal(
                    title + " was called in a read-only transaction.",
                    "Call it in the transaction that writes the document.");
        }
        if (open.size() > 1) {
            throw refusal(
                    title + " was called in transactions on " + open.size() + " DataSources, and needs exactly one.",
                    "Use only the transaction manager of the document's database there.");
        }
        Map.Entry<DataSource, Object> only = open.entrySet().iterator().next();
        OpenTransaction followed = of(only.getValue());
        return followed != null ? followed : follow(only.getKey(), only.getValue());
    }

    /** The innermost transaction that is followed and not suspended. */
    public static @Nullable OpenTransaction ifAny() {
        for (OpenTransaction each = INNERMOST.get(); each != null; each = each.outer) {
            if (!each.over && each.holder == TransactionSynchronizationManager.getResource(each.dataSource)) {
                return each;
            }
        }
        return null;
    }

    /** The holder of each open transaction that is not suspended. */
    static Map<DataSource, Object> holders() {
        Map<DataSource, Object> open = new HashMap<>(2);
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.getResourceMap().forEach((key, holder) -> {
                if (key instanceof DataSource dataSource
                        && (of(holder) != null || TransactionWatch.isOpenThoughUnseen(dataSource, holder))) {
                    open.put(dataSource, holder);
                }
            });
        }
        return open;
    }

    private static @Nullable OpenTransaction of(Object holder) {
        OpenTransaction each = INNERMOST.get();
        while (each != null && (each.over || each.holder != holder)) {
            each = each.outer;
        }
        return each;
    }

    static IllegalTransactionStateException refusal(String problem, String fix) {
        return new IllegalTransactionStateException(Messages.of(problem, fix));
    }

    DataSource dataSource() {
        return dataSource;
    }

    /** It runs, newest first, on a rollback, on one to an earlier savepoint, and when the outcome is unknown. */
    public void onRollback(Runnable undo) {
        steps.add(new Step(Moment.ROLLBACK, undo));
    }

    /** The check may run twice. It must not throw a {@code TransactionException}, after which Spring would not roll back. */
    public void beforeCommit(Runnable check) {
        steps.add(new Step(Moment.BEFORE_COMMIT, check));
    }

    /** Like {@link #beforeCommit(Runnable)}, but it outlasts every savepoint. */
    void beforeAnyCommit(Runnable check) {
        lastingCheck = check;
    }

    void onCommit(Runnable action) {
        steps.add(new Step(Moment.COMMIT, action));
    }

    /** State that lasts as long as the transaction. */
    @SuppressWarnings("unchecked")
    public <T> T attachment(Object key, Supplier<T> initial) {
        return (T) attachments.computeIfAbsent(key, missing -> initial.get());
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> @Nullable T attachment(Object key) {
        return (T) attachments.get(key);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        if (savepoints == null) {
            savepoints = new IdentityHashMap<>();
        }
        savepoints.put(savepoint, steps.size());
    }

    /** A savepoint that is not known was set before the transaction was followed. */
    @Override
    public void savepointRollback(Object savepoint) {
        undoTo(savepoints == null ? 0 : savepoints.getOrDefault(savepoint, 0));
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        if (lastingCheck != null) {
            lastingCheck.run();
        }
        run(Moment.BEFORE_COMMIT);
    }

    @Override
    public void afterCommit() {
        leave();
    }

    @Override
    public void afterCompletion(int status) {
        leave();
        if (status == STATUS_COMMITTED) {
            run(Moment.COMMIT);
        } else {
            undoTo(0);
        }
    }

    private void leave() {
        over = true;
        OpenTransaction innermost = INNERMOST.get();
        while (innermost != null && innermost.over) {
            innermost = innermost.outer;
        }
        INNERMOST.set(innermost);
    }

    /** A step may add further ones. */
    private void run(Moment moment) {
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).moment() == moment) {
                steps.get(i).action().run();
            }
        }
    }

    private void undoTo(int size) {
        while (steps.size() > size) {
            Step last = steps.remove(steps.size() - 1);
            if (last.moment() == Moment.ROLLBACK) {
                last.action().run();
            }
        }
    }
}
