package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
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
 *
 * <p>Being first also means that its checks run before the application's own callbacks of the commit, which may take
 * numbers too. So {@link TransactionWatch} runs the checks again after those callbacks. It cannot watch a transaction
 * manager that is no bean. A transaction of such a manager gets one of these with its first number, is checked only
 * once, and is refused any number after that check.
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

    /** Whether {@link TransactionWatch} will run the checks a second time. */
    private final boolean isWatched;

    private final @Nullable OpenTransaction outer = INNERMOST.get();
    private final List<Step> steps = new ArrayList<>();
    private final Map<Object, Object> attachments = new HashMap<>();

    /** How many steps there were at each savepoint. */
    private @Nullable IdentityHashMap<Object, Integer> savepoints;

    /** A check that no rollback to a savepoint takes away. */
    private @Nullable Runnable lastingCheck;

    private boolean commitHasBegun;
    private boolean over;

    private OpenTransaction(DataSource dataSource, Object holder, boolean isWatched) {
        this.dataSource = dataSource;
        this.holder = holder;
        this.isWatched = isWatched;
    }

    /** Follows the transaction that the holder belongs to, which the caller knows to be open. */
    static OpenTransaction follow(DataSource dataSource, Object holder, boolean isWatched) {
        OpenTransaction transaction = new OpenTransaction(dataSource, holder, isWatched);
        TransactionSynchronizationManager.registerSynchronization(transaction);
        INNERMOST.set(transaction);
        return transaction;
    }

    /** The one transaction in which a number can be taken and taken back. The title begins a refusal's sentence. */
    public static OpenTransaction current(String title) {
        Map<DataSource, Object> open = holders();
        if (open.isEmpty() && TransactionWatch.isInACallbackBeforeCommit()) {
            throw tooLate(title);
        }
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
        if (followed != null && followed.isPastLastCheck()) {
            throw tooLate(title);
        }
        return followed != null ? followed : follow(only.getKey(), only.getValue(), false);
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

    /** It is no {@code TransactionException}, because Spring does not roll back when a callback throws one. */
    private static IllegalStateException tooLate(String title) {
        return new IllegalStateException(Messages.of(
                title + " was called during the commit of a transaction manager that it cannot follow, when it is too"
                        + " late to stop a commit that would leave a gap.",
                "Declare the transaction manager as a bean, and give it a DataSource. Or take the number before the"
                        + " commit begins."));
    }

    DataSource dataSource() {
        return dataSource;
    }

    /** Whether the commit is under way, and will run no check again. */
    public boolean isPastLastCheck() {
        return commitHasBegun && !isWatched;
    }

    /** These steps run newest first: on a rollback, on one to an earlier savepoint, and when the outcome is unknown. */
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
        commitHasBegun = true;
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
            return;
        }
        boolean hasNumbers = !steps.isEmpty() || lastingCheck != null;
        undoTo(0);
        if (hasNumbers && isWatched && commitHasBegun) {
            rollBackConnection();
        }
    }

    /**
     * If a callback throws a {@code TransactionException} before the commit, Spring neither commits nor rolls back. Its
     * clean-up then turns auto-commit on, which would commit a number that the callback has not stored.
     */
    private void rollBackConnection() {
        try {
            if (holder instanceof ConnectionHolder jdbc && !jdbc.getConnection().getAutoCommit()) {
                jdbc.getConnection().rollback();
            }
        } catch (SQLException broken) {
            // The database itself rolls back the transaction of a connection that is broken.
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
