package io.github.snowflakeid.worker.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Fleet;
import io.github.snowflakeid.testing.MongoServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.transaction.support.TransactionTemplate;

/** A replica set of three. */
@Tag("full")
class MongoReplicaSetTest {

    private static final List<MongoServer> MEMBERS = new ArrayList<>();

    private final String namespace = "t" + UUID.randomUUID();

    @BeforeAll
    static void startSet() {
        List<String> hosts = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            MEMBERS.add(MongoServer.with("--replSet=set", "--oplogSize=16", "--setParameter=enableTestCommands=1"));
            hosts.add("{_id: " + i + ", host: '127.0.0.1:" + MEMBERS.get(i).port() + "'}");
        }
        MEMBERS.get(0).admin("{replSetInitiate: {_id: 'set', members: " + hosts + "}}");
        // Left alone, the first election would begin only after ten seconds.
        patiently().until(() -> MEMBERS.get(0).admin("{replSetStepUp: 1}") != null);
    }

    @AfterAll
    static void stopSet() {
        MEMBERS.forEach(MongoServer::close);
    }

    @BeforeEach
    void awaitAMajority() {
        patiently().until(() -> primary().store().compareAndSet("ready", "" + System.nanoTime(), null, "yes"));
    }

    @Test
    void aFleetOnBothDriversServesThroughAStepDown() {
        try (Driver.Connection blocking = Driver.BLOCKING.connect(uri());
                Driver.Connection reactive = Driver.REACTIVE.connect(uri())) {
            AtomicInteger turn = new AtomicInteger();
            try (Fleet fleet = new Fleet(() -> SnowflakeGenerator.builder()
                    .strategy((turn.getAndIncrement() % 2 == 0 ? blocking : reactive).store())
                    .namespace(namespace)
                    .maxWorkerId(11)
                    .reserveAhead(Duration.ofSeconds(20)))) {
                List<SnowflakeGenerator> holders = fleet.add(8);
                MongoServer deposed = primary();
                Map<String, String> before = deposed.store().readAll(namespace);

                patiently().until(() -> deposed.admin("{replSetStepDown: 60}") != null);
                fleet.add(4);

                patiently().until(() -> {
                    Map<String, String> now = blocking.store().readAll(namespace);
                    return before.keySet().stream()
                            .filter(key -> key.startsWith("marks/"))
                            .noneMatch(key -> now.get(key).equals(before.get(key)));
                });
                assertThat(primary()).isNotSameAs(deposed);
                assertThat(fleet.finish("MongoDB, a step-down")).isEqualTo(Fleet.Result.CLEAN);
                assertThat(holders).allMatch(holder -> holder.status().storeLosses() == 0);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteThatReachesNoMajorityThrowsAndIsNotRead(Driver driver) {
        MongoServer primary = primary();
        List<MongoServer> secondaries =
                MEMBERS.stream().filter(member -> member != primary).toList();
        try (Driver.Connection connection = driver.connect(uri() + "&readPreference=secondary&w=1")) {
            MarkStore store = connection.store();
            assertThat(store.compareAndSet(namespace, "k", null, "a")).isTrue();
            secondaries.forEach(member -> member.admin("{fsync: 1, lock: true}"));
            try {
                assertThatThrownBy(() -> store.compareAndSet(namespace, "k", "a", "b"))
                        .isInstanceOf(WorkerUnavailableException.class)
                        .hasMessageContaining("majority");
                assertThat(store.read(namespace, "k")).isEqualTo("a");
                assertThat(connection.sent()).noneMatch(command -> command.containsKey("$readPreference"));
            } finally {
                secondaries.forEach(member -> member.admin("{fsyncUnlock: 1}"));
            }
            patiently().until(() -> "b".equals(store.read(namespace, "k")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteConcernErrorInASuccessfulReplyThrows(Driver driver) {
        try (Driver.Connection connection = driver.connect(uri())) {
            primary()
                    .admin("{configureFailPoint: 'failCommand', mode: {times: 1}, data: {failCommands: ['insert'],"
                            + " writeConcernError: {code: 100, errmsg: 'Not enough data-bearing nodes'}}}");

            assertThatThrownBy(() -> connection.store().compareAndSet(namespace, "k", null, "a"))
                    .isInstanceOf(WorkerUnavailableException.class)
                    .hasMessageContaining("Not enough data-bearing nodes");
        }
    }

    @Test
    void aClaimOutlivesTheTransactionInWhichItWasMade(@TempDir Path directory) {
        try (MongoClient client = MongoClients.create(uri())) {
            MongoDatabaseFactory factory = new SimpleMongoClientDatabaseFactory(client, MongoServer.DATABASE);
            new TransactionTemplate(new MongoTransactionManager(factory)).executeWithoutResult(transaction -> {
                Contexts.runner(directory)
                        .withBean(MongoDatabaseFactory.class, () -> factory)
                        .withPropertyValues(
                                "snowflake.strategy=mongodb",
                                "snowflake.max-worker-id=0",
                                "snowflake.namespace=" + namespace)
                        .run(context -> assertThat(context).hasNotFailed());
                transaction.setRollbackOnly();
            });
        }
        assertThat(primary().store().read(namespace, "marks/0")).endsWith("released");
    }

    private static MongoServer primary() {
        return MEMBERS.stream()
                .filter(member -> member.admin("{hello: 1}").getBoolean("isWritablePrimary"))
                .findFirst()
                .orElseThrow();
    }

    private static String uri() {
        return MEMBERS.stream()
                .map(member -> "127.0.0.1:" + member.port())
                .collect(Collectors.joining(",", "mongodb://", "/?replicaSet=set"));
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90)).ignoreExceptions();
    }
}
