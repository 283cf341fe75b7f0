package io.github.snowflakeid.autoconfigure.store;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.internal.run.OwnClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * Connections of the store's own, from a small copy of the application's Hikari pool. Callers who wait for an ID or a
 * number inside transactions may hold every connection of that pool, and the store must not wait behind them.
 *
 * <p>The copy is made anew when the password changes or a connection fails, and is closed for a checkpoint.
 */
final class SidePool extends AbstractDataSource implements AutoCloseable {

    /** One for the marks, and one for the counters. */
    private static final int SIZE = 2;

    private final DataSource application;
    private final Runnable onUnusable;
    private final OwnClient<Copy> copy =
            OwnClient.of(this::copy, made -> made.pool().close());

    /** Whether the copy reaches what the application's DataSource does, or null until that is known. */
    private volatile @Nullable Boolean usable;

    private boolean warned;

    private record Copy(HikariDataSource pool, List<Object> origin) {}

    private SidePool(DataSource application, Runnable onUnusable) {
        this.application = application;
        this.onUnusable = onUnusable;
        usable = application.getClass() == HikariDataSource.class ? Boolean.TRUE : null;
    }

    /** Nothing if there is no Hikari pool to copy, or if each connection may be a database of its own. */
    static Optional<SidePool> beside(DataSource application, Runnable onUnusable) {
        try {
            return application.isWrapperFor(HikariDataSource.class)
                            && !String.valueOf(application
                                            .unwrap(HikariDataSource.class)
                                            .getJdbcUrl())
                                    .matches(".*(:memory:.*|:mem:(;.*)?)")
                    ? Optional.of(new SidePool(application, onUnusable))
                    : Optional.empty();
        } catch (SQLException | RuntimeException routesByCaller) {
            return Optional.empty();
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (usable == null) {
            compare();
        }
        return Boolean.TRUE.equals(usable) ? connect() : application.getConnection();
    }

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The store logs in as the application does.");
    }

    /** A wrapper or a subclass may choose another user or schema than the pool's settings do. */
    private synchronized void compare() throws SQLException {
        if (usable != null) {
            return;
        }
        List<String> theirs = placeOf(application.getConnection());
        try {
            usable = theirs.equals(placeOf(connect()));
        } catch (SQLException | RuntimeException e) {
            // The copy may need the wrapper's login, or the failure may pass, so the next call compares again.
        }
        if (Boolean.FALSE.equals(usable)) {
            copy.close();
        }
        if (!Boolean.TRUE.equals(usable) && !warned) {
            warned = true;
            onUnusable.run();
        }
    }

    private static List<String> placeOf(Connection connection) throws SQLException {
        try (connection) {
            return Arrays.asList(
                    connection.getMetaData().getURL(),
                    connection.getMetaData().getUserName(),
                    connection.getCatalog(),
                    connection.getSchema());
        }
    }

    private Connection connect() throws SQLException {
        Copy present = copy.get();
        if (!present.origin().equals(origin(source()))) {
            copy.discard(present);
            present = copy.get();
        }
        try {
            return present.pool().getConnection();
        } catch (SQLException | RuntimeException e) {
            copy.discard(present);
            throw e;
        }
    }

    private Copy copy() {
        HikariDataSource source = source();
        List<Object> origin = origin(source);
        HikariDataSource pool = new HikariDataSource();
        source.copyStateTo(pool);
        pool.setUsername(source.getUsername());
        pool.setPassword(source.getPassword());
        pool.setPoolName(Objects.requireNonNullElse(source.getPoolName(), "HikariPool") + "-snowflake");
        pool.setMaximumPoolSize(SIZE);
        pool.setMinimumIdle(0);
        pool.setRegisterMbeans(false);
        pool.setHealthCheckRegistry(null);
        if (pool.getMetricRegistry() != null) {
            pool.setMetricRegistry(null);
        } else {
            pool.setMetricsTrackerFactory(null);
        }
        return new Copy(pool, origin);
    }

    /** A subclass may make a new password for each call, so its password is looked at only after a failure. */
    private static List<Object> origin(HikariDataSource source) {
        return Arrays.asList(
                source,
                source.getUsername(),
                source.getClass() == HikariDataSource.class ? source.getPassword() : null);
    }

    private HikariDataSource source() {
        try {
            return application.unwrap(HikariDataSource.class);
        } catch (SQLException e) {
            throw new IllegalStateException("The DataSource no longer wraps a Hikari pool", e);
        }
    }

    @Override
    public void close() {
        copy.close();
    }
}
