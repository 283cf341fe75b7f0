package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** What an application gets that chooses no strategy. */
@ExtendWith(OutputCaptureExtension.class)
class DefaultStrategyTest {

    private static final String[] WAYS_OUT = {"snowflake.worker-id=", "snowflake.strategy=local"};

    private final String namespace = UUID.randomUUID().toString();
    private final String url = "jdbc:h2:mem:" + namespace + ";DB_CLOSE_DELAY=-1";
    private final DataSource database = new DriverManagerDataSource(url);

    @TempDir
    Path root;

    @Test
    void withOneDatabaseHostsOfOneNameGetDifferentWorkerIds(CapturedOutput output) {
        ApplicationContextRunner host = deployed(database).withPropertyValues("snowflake.max-worker-id=1");
        host.run(first -> host.run(second -> assertThat(nextParts(second).workerId())
                .isNotEqualTo(nextParts(first).workerId())));
        assertThat(new JdbcTemplate(database)
                        .queryForList(
                                "SELECT entry_value FROM snowflake_worker WHERE entry_key LIKE 'marks/%'",
                                String.class))
                .hasSize(2)
                .allMatch(mark -> mark.endsWith("released"));
        assertThat(output.getOut()).contains("strategy jdbc").doesNotContain("WARN");
    }

    @Test
    void aCounterNeedsNoStrategy() {
        ApplicationContextRunner host = deployed(database).withPropertyValues("snowflake.counters.ticket.start=1");
        for (long expected : new long[] {1, 2}) {
            host.run(context ->
                    assertThat(context.getBean(IdCounter.class).next()).isEqualTo(expected));
        }
    }

    @Test
    void aClaimKeepsAwayFromTheHashesOfThisHostAndItsNumberedNeighbours() {
        Set<Integer> hashed = new HashSet<>();
        for (int host = 0; host <= 2; host++) {
            runner("old", "web-" + host)
                    .withPropertyValues("snowflake.max-worker-id=7")
                    .run(old -> hashed.add(nextParts(old).workerId()));
        }
        assertThat(hashed).hasSize(3);
        for (int start = 0; start < 15; start++) {
            deployed(database)
                    .withPropertyValues("snowflake.max-worker-id=7")
                    .run(context -> assertThat(nextParts(context).workerId()).isNotIn(hashed));
        }
    }

    @Test
    void withNoDatabaseADeploymentStopsAndOffersWhatFits() {
        deployed()
                .run(context -> assertFailure(context)
                        .contains("no DataSource or MongoDB", "snowflake.etcd.endpoints")
                        .contains(WAYS_OUT)
                        .doesNotContain("kubernetes", "redis", "zookeeper", "R2DBC"));
        deployed()
                .withPropertyValues("KUBERNETES_SERVICE_HOST=x")
                .run(context -> assertFailure(context).contains("snowflake.strategy=kubernetes"));
        deployed()
                .withPropertyValues("snowflake.strategy=local")
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).nextId()).isPositive());
    }

    @Test
    void twoKindsOfDatabaseOrTwoOfAKindAreNoChoice() {
        deployed(database)
                .withBean(MongoClient.class, () -> MongoClients.create("mongodb://127.0.0.1:" + Machine.freePort()))
                .run(context ->
                        assertFailure(context).contains("snowflake.strategy=jdbc", "snowflake.strategy=mongodb"));
        deployed(database)
                .withBean("second", DataSource.class, () -> new DriverManagerDataSource(url))
                .run(context -> assertFailure(context).contains("No snowflake.strategy", "@SnowflakeDataSource"));
    }

    @Test
    void aDatabaseThatCannotServeIsRefusedWithItsReason() {
        AbstractRoutingDataSource perRequest = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return null;
            }
        };
        perRequest.setTargetDataSources(Map.of("tenant", database));
        HikariDataSource readOnly = new HikariDataSource();
        readOnly.setDataSource(answering(Map.of("isReadOnly", true)));
        Map.of(
                        perRequest,
                        "only within a request",
                        readOnly,
                        "read-only",
                        new SingleConnectionDataSource(url, true),
                        "one connection",
                        answering(Map.of("getDatabaseProductName", "Oracle")),
                        "not tested on 'Oracle'")
                .forEach((unfit, reason) -> assertRefused(deployed(unfit), reason));
        assertRefused(
                deployed(new DriverManagerDataSource("jdbc:postgresql://127.0.0.1:" + Machine.freePort() + "/ids"))
                        .withPropertyValues("snowflake.acquire-timeout=1s"),
                "Check that the database is running");
    }

    private static void assertRefused(ApplicationContextRunner application, String reason) {
        application.run(context ->
                assertFailure(context).contains("No snowflake.strategy", reason).contains(WAYS_OUT));
    }

    @Test
    void aCounterThatRanInTheDatabaseDoesNotBeginAgainInAnotherStore() {
        ApplicationContextRunner before = deployed(database).withPropertyValues("snowflake.counters.ticket.start=1");
        before.run(
                context -> assertThat(context.getBean(IdCounter.class).next()).isEqualTo(1));
        ApplicationContextRunner after = before.withBean(MarkStore.class, MapStore::new);
        after.run(context ->
                assertFailure(context).contains("would begin again", "snowflake.counters.ticket.store=jdbc"));
        after.withPropertyValues("snowflake.counters.ticket.store=jdbc").run(context -> {
            assertThat(context.getBean(IdCounter.class).next()).isEqualTo(2);
            assertThat(context.getBean(IdCounters.class).builder("new").build().next())
                    .isEqualTo(1);
        });
        deployed(database)
                .withBean(MarkStore.class, MapStore::new)
                .run(context -> assertThatThrownBy(() -> context.getBean(IdCounters.class)
                                .builder("ticket")
                                .build())
                        .hasMessageContaining("would begin again"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void onlyLocalMovesAside(CapturedOutput output) {
        runner("a", "web-1").run(first -> {
            int hash = nextParts(first).workerId();
            runner("b", "web-1")
                    .withPropertyValues("snowflake.strategy=local")
                    .run(second -> assertThat(nextParts(second).workerId()).isNotEqualTo(hash));
            runner("c", "web-1")
                    .withPropertyValues("snowflake.strategy=hostname")
                    .run(explicit -> assertThat(nextParts(explicit).workerId()).isEqualTo(hash));
        });
        assertThat(output.getOut()).containsOnlyOnce("in place of").containsOnlyOnce("a deployment needs");
    }

    /** The database, with other answers from its connections and their metadata. */
    private DataSource answering(Map<String, Object> answers) {
        return new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                return answering(Connection.class, super.getConnection(), answers);
            }
        };
    }

    private static <T> T answering(Class<T> type, T real, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    Object answer = answers.containsKey(method.getName())
                            ? answers.get(method.getName())
                            : method.invoke(real, values);
                    return answer instanceof DatabaseMetaData data
                            ? answering(DatabaseMetaData.class, data, answers)
                            : answer;
                }));
    }

    private ApplicationContextRunner deployed(DataSource dataSource) {
        return deployed().withBean("dataSource", DataSource.class, () -> dataSource);
    }

    private ApplicationContextRunner deployed() {
        return Contexts.deployed(runner("deployed", "web-1"));
    }

    private ApplicationContextRunner runner(String directory, String hostname) {
        return Contexts.runner(root.resolve(directory))
                .withPropertyValues("snowflake.namespace=" + namespace, "snowflake.hostname=" + hostname);
    }
}
