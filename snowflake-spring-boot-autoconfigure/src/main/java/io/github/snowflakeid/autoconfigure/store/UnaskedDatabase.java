package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.Platform;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Decides whether the jdbc store can use a {@code DataSource} that nobody chose for it. */
final class UnaskedDatabase {

    private static final Set<String> TESTED =
            Set.of("PostgreSQL", "MySQL", "MariaDB", "H2", "HSQL Database Engine", "Apache Derby", "SQLite");
    private static final String SINGLE = "org.springframework.jdbc.datasource.SingleConnectionDataSource";
    private static final String MARK_ANOTHER = "Mark a DataSource that all instances share with @SnowflakeDataSource.";
    private static final long RETRY_MILLIS = 500;

    private UnaskedDatabase() {}

    /** Like the store, it asks from a thread of its own, which belongs to no tenant's request. */
    static void requireFit(DataSource database, Duration timeout) {
        if (database.getClass().getName().equals(SINGLE)) {
            throw new SettingException(
                    "Its one connection would mix the store's writes with the application's transactions.",
                    MARK_ANOTHER);
        }
        long deadline = Platform.JVM.uptimeMillis() + timeout.toMillis();
        Throwable failure = null;
        for (long left = timeout.toMillis(); left > 0; left = deadline - Platform.JVM.uptimeMillis()) {
            try {
                SettingException unfit = Platform.JVM
                        .call("snowflake-database", () -> objectionTo(database))
                        .get(left, TimeUnit.MILLISECONDS);
                if (unfit != null) {
                    throw unfit;
                }
                return;
            } catch (ExecutionException e) {
                failure = Objects.requireNonNullElse(e.getCause(), e);
                if (!(failure instanceof SQLException sql)) {
                    throw noConnection(failure, "If it gives connections only within a request: " + MARK_ANOTHER);
                }
                if (String.valueOf(sql.getSQLState()).startsWith("28")) {
                    throw noConnection(failure, "Check the database login.");
                }
                Platform.JVM.sleep(RETRY_MILLIS);
            } catch (TimeoutException e) {
                failure = Objects.requireNonNullElse(failure, e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw noConnection(e, "Start again.");
            }
        }
        throw noConnection(
                Objects.requireNonNullElseGet(failure, TimeoutException::new),
                "Check that the database is running, or allow more time with snowflake.acquire-timeout.");
    }

    private static @Nullable SettingException objectionTo(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection()) {
            String product = String.valueOf(connection.getMetaData().getDatabaseProductName());
            if (!TESTED.contains(product)) {
                return new SettingException(
                        "The jdbc store is not tested on " + Messages.quote(product) + ".",
                        "To use that database all the same, set snowflake.strategy=jdbc.");
            }
            return connection.isReadOnly() ? new SettingException("It is read-only.", MARK_ANOTHER) : null;
        }
    }

    private static SettingException noConnection(Throwable cause, String fix) {
        return new SettingException("It gave no connection: " + Messages.causes(cause) + ".", fix).because(cause);
    }
}
