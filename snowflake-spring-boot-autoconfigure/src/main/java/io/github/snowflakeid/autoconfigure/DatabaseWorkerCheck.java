package io.github.snowflakeid.autoconfigure;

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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
 * Stops start-up if a generator could take the worker ID of a {@code snowflake_next_id()} in any schema of the
 * application's PostgreSQL database, or if two schemas have one worker ID.
 * As a lifecycle bean it runs after the migrations and after a checkpoint, and before the web server starts.
 */
final class DatabaseWorkerCheck implements SmartLifecycle {
    private static final Log LOG = LogFactory.getLog(SnowflakeAutoConfiguration.class);
    private static final long LIMIT_MILLIS = 5_000;
    private static final String NODE = " node=";
    private static final String QUERY = """
            SELECT c.relnamespace::regnamespace::text, d.description
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = c.tableoid
            WHERE c.relname = 'snowflake_id_seq' AND d.description ~ '^snowflake-sql/.* node=[0-9]{1,9}$'
            ORDER BY 1""";

    private final ListableBeanFactory beans;

    DatabaseWorkerCheck(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void start() {
        DataSource database = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (database == null || Launch.isTraining()) {
            return;
        }
        Future<List<Claim>> claims = Platform.JVM.call("snowflake-sql-check", () -> claimsIn(database));
        try {
            check(claims.get(LIMIT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.info("The database did not tell whether it makes IDs of its own: " + Messages.causes(e)
                    + ". Start-up goes on.");
        }
    }

    private static List<Claim> claimsIn(DataSource database) throws SQLException {
        List<Claim> claims = new ArrayList<>();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if ("PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
                try (ResultSet rows = statement.executeQuery(QUERY)) {
                    while (rows.next()) {
                        String comment = rows.getString(2);
                        int at = comment.lastIndexOf(NODE);
                        claims.add(new Claim(
                                rows.getString(1),
                                comment.substring(0, at),
                                Integer.parseInt(comment.substring(at + NODE.length()))));
                    }
                }
            }
        }
        return claims;
    }

    private void check(List<Claim> claims) {
        Set<String> owned = new HashSet<>();
        for (Claim claim : claims) {
            Map<String, SnowflakeGenerator> generators = generatorsOf(claim.signature());
            if (generators.isEmpty()) {
                LOG.warn(Messages.of(
                        "snowflake_next_id() in the schema " + Messages.quote(claim.schema()) + " has the layout "
                                + Messages.quote(claim.signature())
                                + ", and this application has another. Their IDs can collide.",
                        "Let them write to different tables, or give them one layout."));
            } else if (!owned.add(claim.signature() + NODE + claim.node())) {
                throw new SettingException(
                        "The schema " + Messages.quote(claim.schema())
                                + " and another one both make IDs under worker ID " + claim.node()
                                + ", so they repeat each other's IDs.",
                        "Run the script of snowflake_next_id() there again, with a worker ID of its own.");
            }
            generators.forEach((name, generator) -> check(claim, name, generator));
        }
    }

    private Map<String, SnowflakeGenerator> generatorsOf(String signature) {
        Map<String, SnowflakeGenerator> generators = new TreeMap<>();
        Generators.beanNames(beans).forEach((name, bean) -> {
            if (beans.isSingleton(bean)
                    && beans.getBean(bean) instanceof SnowflakeGenerator generator
                    && Layouts.sqlSignature(generator.layout()).equals(signature)) {
                generators.put(name, generator);
            }
        });
        return generators;
    }

    private void check(Claim claim, String name, SnowflakeGenerator generator) {
        int worker = claim.node()
                - (generator.status().datacenterId() << generator.layout().workerBits());
        if (!generator.canTake(worker)) {
            return;
        }
        SettingException refusal = new SettingException(
                "The database makes IDs under worker ID " + worker + " in the schema " + Messages.quote(claim.schema())
                        + ", and this application could take that worker ID too.",
                generator.canTake(worker - 1)
                        ? "Set snowflake.max-worker-id=" + (worker - 1) + "."
                        : generator.canTake(worker + 1)
                                ? "Set snowflake.min-worker-id=" + (worker + 1) + "."
                                : "Choose another snowflake.worker-id, or another pool.");
        throw beans.containsBean(Generators.NAMED.beanName(name)) ? Generators.NAMED.about(name, refusal) : refusal;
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

    /** What the comment on one schema's sequence says. The node is the datacenter ID and the worker ID as one number. */
    private record Claim(String schema, String signature, int node) {}
}
