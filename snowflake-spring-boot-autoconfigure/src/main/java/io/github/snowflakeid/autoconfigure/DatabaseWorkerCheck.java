package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.internal.Layouts;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.Platform;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Stops start-up if this application could take the worker ID of {@code snowflake_next_id()} in its PostgreSQL database.
 * As a lifecycle bean it runs after the migrations and after a checkpoint, and before the web server starts.
 */
final class DatabaseWorkerCheck implements SmartLifecycle {
    private static final Log LOG = LogFactory.getLog(SnowflakeAutoConfiguration.class);
    private static final long LIMIT_MILLIS = 5_000;

    private final ListableBeanFactory beans;
    private final SnowflakeProperties properties;

    DatabaseWorkerCheck(ListableBeanFactory beans, SnowflakeProperties properties) {
        this.beans = beans;
        this.properties = properties;
    }

    @Override
    public void start() {
        DataSource database = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (database == null
                || Launch.isTraining()
                || !(Generators.unnamed(beans) instanceof SnowflakeGenerator generator)) {
            return;
        }
        Future<Optional<String>> comment = Platform.JVM.call("snowflake-sql-check", () -> commentIn(database));
        try {
            comment.get(LIMIT_MILLIS, TimeUnit.MILLISECONDS).ifPresent(found -> check(found, generator));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.info("The database did not tell whether it makes IDs of its own: " + Messages.causes(e)
                    + ". Start-up goes on.");
        }
    }

    private static Optional<String> commentIn(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (!"PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
                return Optional.empty();
            }
            try (ResultSet row =
                    statement.executeQuery("SELECT obj_description(to_regclass('snowflake_id_seq'), 'pg_class')")) {
                return Optional.ofNullable(row.next() ? row.getString(1) : null);
            }
        }
    }

    private void check(String comment, SnowflakeGenerator generator) {
        IdLayout layout = generator.layout();
        String ours = Layouts.sqlSignature(layout) + " node=";
        if (!comment.startsWith(ours)) {
            LOG.warn(Messages.of(
                    "snowflake_next_id() has the layout " + Messages.quote(comment)
                            + ", and this application has another (" + layout + "). Their IDs can collide.",
                    "Let them write to different tables, or give them one layout."));
            return;
        }
        int worker = Integer.parseInt(comment.substring(ours.length()))
                - (generator.status().datacenterId() << layout.workerBits());
        int highest = Objects.requireNonNullElse(properties.maxWorkerId(), (1 << layout.workerBits()) - 1);
        boolean fixed = properties.strategy() == null
                ? beans.getBean(StaticProperties.class).workerId() != null
                : properties.strategy().equalsIgnoreCase(StrategyChoice.STATIC);
        if (generator.status().workerId().equals(OptionalInt.of(worker))
                || (!fixed && worker >= properties.minWorkerId() && worker <= highest)) {
            throw new SettingException(
                    "The database makes IDs under worker ID " + worker + ", which this application could take too.",
                    fixed
                            ? "Choose another snowflake.worker-id."
                            : worker == properties.minWorkerId()
                                    ? "Set snowflake.min-worker-id=" + (worker + 1) + "."
                                    : "Set snowflake.max-worker-id=" + (worker - 1) + ".");
        }
    }

    @Override
    public void stop() {}

    @Override
    public boolean isRunning() {
        return false;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
