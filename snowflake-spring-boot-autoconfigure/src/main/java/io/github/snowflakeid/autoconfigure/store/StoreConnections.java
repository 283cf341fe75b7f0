package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.internal.Messages;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.util.ClassUtils;

/** Turns the application's {@code DataSource} into the jdbc store's, and closes what that opened. */
final class StoreConnections {

    private static final String UNPOOLED =
            ".*\\.(DriverManagerDataSource|\\w*Simple\\w*DataSource|EmbeddedDatabaseFactory.*)";

    private final List<AutoCloseable> sidePools = new CopyOnWriteArrayList<>();

    /** A DataSource that pools nothing cannot run out. */
    DataSource from(DataSource application) {
        if (application.getClass().getName().matches(UNPOOLED)) {
            return application;
        }
        Runnable warn = () -> LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .warn(
                        Messages.of(
                                "The jdbc store shares the connections of the application's "
                                        + application.getClass().getSimpleName()
                                        + ". Callers who wait for an ID or a number inside transactions can hold them all, and are then refused.",
                                "Declare a small pool of its own for the store, with @Bean(defaultCandidate = false) and @SnowflakeDataSource."));
        // No method here may name SidePool in its signature, since that class needs optional libraries.
        Optional<? extends DataSource> side = has("com.zaxxer.hikari.HikariDataSource")
                        && has("org.springframework.jdbc.datasource.AbstractDataSource")
                ? SidePool.beside(application, warn)
                : Optional.empty();
        if (side.isEmpty()) {
            warn.run();
            return application;
        }
        sidePools.add((AutoCloseable) side.get());
        return side.get();
    }

    void close() throws Exception {
        for (AutoCloseable pool : sidePools) {
            pool.close();
        }
    }

    private static boolean has(String type) {
        return ClassUtils.isPresent(type, StoreConnections.class.getClassLoader());
    }
}
