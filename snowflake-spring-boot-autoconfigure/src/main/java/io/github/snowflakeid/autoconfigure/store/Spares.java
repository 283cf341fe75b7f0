package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.store.LivePool.Login;
import io.github.snowflakeid.internal.run.Platform;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Connections that are made outside the application's pool, with its settings. The one that was used last stays open
 * for a second, so that a run of statements needs one login. No lock is held while the database is called.
 */
final class Spares {

    private static final long LINGER_MILLIS = 1_000;
    private static final long REFUSED_LOGIN_MILLIS = 60_000;

    /** One for the marks, and one for the counters. */
    private final Semaphore inUse = new Semaphore(2);

    private @Nullable Idle idle;
    private boolean watching;
    private boolean shut;
    private volatile @Nullable Refusal refusal;

    private record Idle(LivePool pool, Connection connection, long until) {}

    /** A server may lock an account after a few wrong passwords, so one that it refused is not soon sent again. */
    private record Refusal(Login login, SQLException cause, long until) {}

    /** Closing the connection gives it back. */
    record Spare(Connection connection, Place place) {}

    synchronized boolean hasIdle() {
        return idle != null;
    }

    Spare take(LivePool pool) throws SQLException {
        if (isShut() || !inUse.tryAcquire()) {
            throw new SQLTransientConnectionException("The store has no spare connection at the moment");
        }
        Connection connection = null;
        try {
            Idle last = swap(null);
            if (last != null && last.pool().equals(pool) && last.connection().isValid(1)) {
                connection = last.connection();
            } else {
                discard(last);
                connection = connect(pool);
            }
            Place place = Place.of(connection);
            return new Spare(lend(pool, connection), place);
        } catch (SQLException | RuntimeException | Error e) {
            discard(connection);
            inUse.release();
            throw e;
        }
    }

    private Connection connect(LivePool pool) throws SQLException {
        Login login = pool.login();
        Refusal last = refusal;
        if (last != null && last.login().equals(login) && Platform.JVM.uptimeMillis() < last.until()) {
            throw new SQLTransientConnectionException("The database has just refused the pool's login", last.cause());
        }
        try {
            return pool.connect(login);
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("28")) {
                refusal = new Refusal(login, e, Platform.JVM.uptimeMillis() + REFUSED_LOGIN_MILLIS);
            }
            throw e;
        }
    }

    private Connection lend(LivePool pool, Connection connection) {
        AtomicBoolean returned = new AtomicBoolean();
        return (Connection) Proxy.newProxyInstance(
                Spares.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        if (!returned.getAndSet(true)) {
                            discard(swap(new Idle(pool, connection, Platform.JVM.uptimeMillis() + LINGER_MILLIS)));
                            inUse.release();
                        }
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    /** Returns the connection that is not kept, which the caller now owns. */
    private synchronized @Nullable Idle swap(@Nullable Idle next) {
        if (next != null && shut) {
            return next;
        }
        if (next != null && !watching) {
            Platform.JVM.start("snowflake-spare-closer", this::closeIfUnused);
            watching = true;
        }
        Idle last = idle;
        idle = next;
        return last;
    }

    private long closeIfUnused() {
        Idle last;
        synchronized (this) {
            last = idle;
            long left = last == null ? 0 : last.until() - Platform.JVM.uptimeMillis();
            if (left > 0) {
                return left;
            }
            idle = null;
            watching = false;
        }
        discard(last);
        return Platform.Job.DONE;
    }

    private synchronized boolean isShut() {
        return shut;
    }

    /** Lends nothing until {@link #reopen}. A connection that is in use is closed when it comes back. */
    void shut() {
        synchronized (this) {
            shut = true;
        }
        discard(swap(null));
    }

    synchronized void reopen() {
        shut = false;
    }

    private static void discard(@Nullable Idle idle) {
        if (idle != null) {
            discard(idle.connection());
        }
    }

    static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException | RuntimeException e) {
            LogFactory.getLog(Spares.class).debug("A connection that the store no longer needs did not close", e);
        }
    }
}
