package io.github.snowflakeid.autoconfigure.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.pool.ProxyConnection;
import com.zaxxer.hikari.util.Credentials;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.util.ReflectionUtils;

/**
 * The running Hikari pool that is behind a {@code DataSource} at one moment.
 *
 * @param bare whether the application gets the pool's connections as they are, with no wrapper or subclass between
 */
record LivePool(HikariPool pool, boolean bare) {

    private static final Pattern PRIVATE_DATABASE = Pattern.compile(".*(:memory:.*|:mem:(;.*)?)");

    /** A refresh scope's proxy adds nothing to its present target. */
    static DataSource target(DataSource application) {
        return application instanceof ScopedObject scoped && scoped.getTargetObject() instanceof DataSource target
                ? target
                : application;
    }

    static boolean isBare(DataSource target) {
        return target.getClass() == HikariDataSource.class;
    }

    /** Null if there is none, if it has not started, or if each of its connections is a database of its own. */
    static @Nullable LivePool behind(DataSource target) {
        try {
            return target.isWrapperFor(HikariDataSource.class)
                            && target.unwrap(HikariDataSource.class).getHikariPoolMXBean() instanceof HikariPool pool
                            && !PRIVATE_DATABASE
                                    .matcher(String.valueOf(pool.config.getJdbcUrl()))
                                    .matches()
                    ? new LivePool(pool, isBare(target))
                    : null;
        } catch (SQLException | RuntimeException routesByCaller) {
            return null;
        }
    }

    /**
     * A pool that has room but cannot connect is not exhausted, since another login would fail as its own do. Nor is one
     * for which nobody waits, since the store itself may just have got its last connection.
     */
    boolean isExhausted() {
        return (pool.getActiveConnections() >= pool.config.getMaximumPoolSize()
                        && pool.getThreadsAwaitingConnection() > 0)
                || pool.poolState == HikariPool.POOL_SUSPENDED;
    }

    /**
     * Evicts a connection that cannot say where it is. Hikari does not know every driver's word for a dead connection,
     * and tests none that was just used, so our retries would keep it in the pool.
     */
    Place placeOf(Connection borrowed) throws SQLException {
        try {
            return Place.of(borrowed);
        } catch (SQLException e) {
            if (borrowed instanceof ProxyConnection) {
                pool.evictConnection(borrowed);
            }
            throw e;
        }
    }

    long timeoutMillis() {
        return pool.config.getConnectionTimeout();
    }

    record Login(@Nullable String user, @Nullable String password) {
        @Override
        public String toString() {
            return String.valueOf(user);
        }
    }

    /** What the pool would log in with now. The sources are in Hikari's own order; the provider is new in Hikari 7. */
    Login login() {
        HikariConfig config = pool.config;
        Method getter = ReflectionUtils.findMethod(HikariConfig.class, "getCredentialsProvider");
        Object provider = getter == null ? null : ReflectionUtils.invokeMethod(getter, config);
        Credentials credentials;
        if (getter != null && provider != null) {
            Method get = Objects.requireNonNull(ReflectionUtils.findMethod(getter.getReturnType(), "getCredentials"));
            credentials = (Credentials) Objects.requireNonNull(ReflectionUtils.invokeMethod(get, provider));
        } else if (config.getClass() == HikariDataSource.class
                || Boolean.getBoolean("com.zaxxer.hikari.legacy.supportUserPassDataSourceOverride")) {
            return new Login(config.getUsername(), config.getPassword());
        } else {
            credentials = config.getCredentials();
        }
        return new Login(credentials.getUsername(), credentials.getPassword());
    }

    /** Makes a connection as the pool makes its own, but outside it. */
    Connection connect(Login login) throws SQLException {
        HikariConfig config = pool.config;
        DataSource driver = pool.getUnwrappedDataSource();
        Connection connection =
                login.user() == null ? driver.getConnection() : driver.getConnection(login.user(), login.password());
        try {
            connection.setAutoCommit(true);
            if (config.isReadOnly()) {
                connection.setReadOnly(true);
            }
            if (config.getCatalog() != null) {
                connection.setCatalog(config.getCatalog());
            }
            if (config.getSchema() != null) {
                connection.setSchema(config.getSchema());
            }
            if (config.getConnectionInitSql() != null) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(config.getConnectionInitSql());
                }
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            Spares.discard(connection);
            throw e;
        }
    }
}
