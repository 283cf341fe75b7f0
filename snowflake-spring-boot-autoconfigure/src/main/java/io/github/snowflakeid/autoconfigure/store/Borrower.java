package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.store.Spares.Spare;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.internal.run.Platform;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * The store's connections, which are the application's. Callers who wait for an ID or a number inside transactions may
 * hold the whole pool, and the store must not wait behind them. So while the Hikari pool behind the {@code DataSource}
 * is exhausted, a spare connection is tried as well, and the first to arrive is used.
 *
 * <p>The store is never less available than the pool, because the application's {@code DataSource} is always asked, and
 * a spare that fails or hangs changes nothing about that request.
 *
 * <p>The store never reaches another place than the application, because a spare is made from the pool that is live
 * now. If a wrapper or a subclass may have a say, the spare must also be at the {@link Place} that the application's
 * {@code DataSource} last gave from that same pool.
 */
final class Borrower extends AbstractDataSource implements Checkpoints.Member, AutoCloseable {

    private static final long POLL_MILLIS = 5;

    /** A pool that is merely busy answers sooner than a login would. */
    private static final long PATIENCE_MILLIS = 50;

    private static final long RETRY_MILLIS = 500;

    /** The pool's own time-out comes first, unless the pool is suspended or still starting. */
    private static final long MARGIN_MILLIS = 10_000;

    private static final long DEFAULT_TIMEOUT_MILLIS = 30_000;

    private final DataSource application;
    private final Spares spares = new Spares();

    /** Requests that a spare overtook. They cannot be withdrawn, so later calls take them over. */
    private final Deque<Request> overtaken = new ArrayDeque<>();

    private volatile @Nullable Home home;
    private boolean closed;

    /** Where a pool's connections last led. */
    private record Home(LivePool pool, Place place) {}

    Borrower(DataSource application) {
        this.application = application;
        Checkpoints.join(Checkpoints.Stage.CLIENTS, this);
    }

    @Override
    public Connection getConnection() throws SQLException {
        DataSource target = LivePool.target(application);
        LivePool pool = LivePool.behind(target);
        boolean spareMayServe = LivePool.isBare(target) || (pool != null && homeOf(pool) != null);
        return spareMayServe ? race(target, pool) : borrow();
    }

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The store logs in as the application does.");
    }

    private @Nullable LivePool livePool() {
        return LivePool.behind(LivePool.target(application));
    }

    private @Nullable Place homeOf(LivePool pool) {
        Home last = home;
        return last != null && last.pool().equals(pool) ? last.place() : null;
    }

    /** Asks the application's DataSource, and notes where that leads. */
    private Connection borrow() throws SQLException {
        DataSource target = LivePool.target(application);
        LivePool before = LivePool.behind(target);
        Connection connection = application.getConnection();
        try {
            LivePool pool = LivePool.behind(target);
            if (pool == null || (before != null && !before.equals(pool)) || !pool.equals(livePool())) {
                return connection;
            }
            Place place = pool.placeOf(connection);
            Place usual = homeOf(pool);
            if (usual != null && place.isSwitchedFrom(usual)) {
                return insteadOfSwitched(connection, place, usual, pool);
            }
            home = new Home(pool, place);
            return connection;
        } catch (SQLException | RuntimeException | Error e) {
            Spares.discard(connection);
            throw e;
        }
    }

    /**
     * Hikari lends a connection in the schema where its last user left it, which may be a tenant's. A new connection
     * shows where the pool itself leads.
     */
    private Connection insteadOfSwitched(Connection borrowed, Place place, Place usual, LivePool pool)
            throws SQLException {
        Spare spare = spares.take(pool);
        if (!pool.bare() && !spare.place().equals(place)) {
            Spares.discard(spare.connection());
            throw new SQLException("The DataSource gave a connection to " + place + ", but earlier ones to " + usual
                    + ". Reset the schema before a connection goes back to the pool, or give the store a pool of its"
                    + " own with @SnowflakeDataSource");
        }
        home = new Home(pool, spare.place());
        Spares.discard(borrowed);
        return spare.connection();
    }

    /** Asks the application's DataSource, tries a spare while its pool is exhausted, and returns the first to arrive. */
    private Connection race(DataSource target, @Nullable LivePool known) throws SQLException {
        CompletableFuture<Connection> first = new CompletableFuture<>();
        long start = Platform.JVM.uptimeMillis();
        long limit = (known == null ? DEFAULT_TIMEOUT_MILLIS : known.timeoutMillis()) + MARGIN_MILLIS;
        long nextTry = spares.hasIdle() ? 0 : PATIENCE_MILLIS;
        Request request = ask(known, first);
        Future<?> attempt = CompletableFuture.completedFuture(null);
        try {
            while (!first.isDone()) {
                long waited = Platform.JVM.uptimeMillis() - start;
                Throwable failure = request.failure;
                LivePool pool = known == null ? LivePool.behind(target) : known;
                if (waited > limit) {
                    first.completeExceptionally(new SQLTransientConnectionException(
                            "The application's pool gave no connection in " + limit + " ms"));
                } else if (failure != null && request.takenOver) {
                    // Part of its time-out had passed before this call began.
                    request = ask(known, first);
                } else if (failure != null && attempt.isDone()) {
                    first.completeExceptionally(failure);
                } else if (waited >= nextTry && attempt.isDone() && pool != null && pool.isExhausted()) {
                    nextTry = waited + RETRY_MILLIS;
                    attempt = Platform.JVM.call("snowflake-spare", () -> offerSpare(pool, first));
                }
                awaitBriefly(first);
            }
            return first.get();
        } catch (InterruptedException e) {
            if (!first.cancel(false)) {
                var unused = first.thenAccept(Spares::discard);
            }
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for a connection", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new SQLException(e.getCause());
        } finally {
            request.leave();
        }
    }

    private static void awaitBriefly(Future<?> first) throws InterruptedException, ExecutionException {
        try {
            first.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
            // The caller looks at the pool again.
        }
    }

    private boolean offerSpare(LivePool pool, CompletableFuture<Connection> first) {
        try {
            Spare spare = spares.take(pool);
            boolean taken = false;
            try {
                taken = pool.equals(livePool())
                        && (pool.bare() || spare.place().equals(homeOf(pool)))
                        && first.complete(spare.connection());
                return taken;
            } finally {
                if (!taken) {
                    Spares.discard(spare.connection());
                }
            }
        } catch (SQLException | RuntimeException e) {
            logger.debug("The store got no spare connection, and waits for the application's pool", e);
            return false;
        }
    }

    private Request ask(@Nullable LivePool pool, CompletableFuture<Connection> taker) {
        synchronized (overtaken) {
            overtaken.removeIf(request -> pool == null || !pool.equals(request.pool));
            Request earlier = overtaken.poll();
            if (earlier != null) {
                earlier.taker = taker;
                earlier.takenOver = true;
                return earlier;
            }
        }
        Request request = new Request(pool, taker);
        Platform.JVM.start("snowflake-connection", request::run);
        return request;
    }

    /** One call of the application's DataSource, on a thread of its own. It changes hands under the lock of {@link #overtaken}. */
    private final class Request {
        final @Nullable LivePool pool;
        CompletableFuture<Connection> taker;
        boolean takenOver;
        boolean answered;
        volatile @Nullable Throwable failure;

        Request(@Nullable LivePool pool, CompletableFuture<Connection> taker) {
            this.pool = pool;
            this.taker = taker;
        }

        long run() {
            try {
                Connection connection = borrow();
                if (!answer().complete(connection)) {
                    Spares.discard(connection);
                }
            } catch (SQLException | RuntimeException | Error e) {
                var unused = answer();
                failure = e;
            }
            return Platform.Job.DONE;
        }

        private CompletableFuture<Connection> answer() {
            synchronized (overtaken) {
                answered = true;
                overtaken.remove(this);
                return taker;
            }
        }

        void leave() {
            synchronized (overtaken) {
                if (!answered) {
                    overtaken.add(this);
                }
            }
        }
    }

    @Override
    public synchronized void suspend() {
        spares.shut();
    }

    @Override
    public synchronized void resume() {
        if (!closed) {
            spares.reopen();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        spares.shut();
    }
}
