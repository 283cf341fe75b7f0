package io.github.snowflakeid.worker.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MongoServer;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.ReactiveMongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleReactiveMongoDatabaseFactory;

@Tag("full")
class MongoStrategyTest {

    @AutoClose
    private static MongoServer server;

    private final String namespace = "t" + UUID.randomUUID();

    @TempDir
    Path directory;

    @BeforeAll
    static void startServer() {
        server = MongoServer.orContainer();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MongoAutoConfiguration",
                "MongoReactiveAutoConfiguration",
                "MongoAutoConfiguration MongoDataAutoConfiguration DataMongoAutoConfiguration",
                "MongoReactiveAutoConfiguration MongoReactiveDataAutoConfiguration DataMongoReactiveAutoConfiguration"
            })
    void claimsInTheApplicationsDatabaseAndReleasesAtShutdown(String configurations) {
        assertClaimsAndReleases(runner().withConfiguration(Contexts.boots(configurations.split(" "))), server.store());
    }

    @Test
    void theDatabaseSettingBeatsTheUriAndTheCollectionCanBeChosen() {
        assertClaimsAndReleases(
                runner().withConfiguration(Contexts.boots("MongoAutoConfiguration"))
                        .withPropertyValues(
                                "spring.data.mongodb.database=other",
                                "spring.mongodb.database=other",
                                "snowflake.mongodb.collection=ids"),
                BlockingMongoStore.of(server.client().getDatabase("other"), "ids"));
    }

    @Test
    void aFactorysDatabaseBeatsTheSettings() {
        MarkStore own = BlockingMongoStore.of(server.client().getDatabase("own"), MongoServer.COLLECTION);
        assertClaimsAndReleases(
                runner().withBean(
                                MongoDatabaseFactory.class,
                                () -> new SimpleMongoClientDatabaseFactory(server.client(), "own")),
                own);

        try (var reactive = com.mongodb.reactivestreams.client.MongoClients.create(server.uri())) {
            assertClaimsAndReleases(
                    runner().withConfiguration(Contexts.boots("MongoAutoConfiguration"))
                            .withBean(
                                    ReactiveMongoDatabaseFactory.class,
                                    () -> new SimpleReactiveMongoDatabaseFactory(reactive, "own")),
                    own);
        }
    }

    /** Created after the generator has begun, a lazy client would otherwise be closed before it. */
    @Test
    void aLazyClientStaysOpenUntilTheWorkerIsReleased() {
        assertClaimsAndReleases(
                runner().withBean(MongoClient.class, () -> MongoClients.create(server.uri()), bean -> {
                    bean.setLazyInit(true);
                    bean.setDestroyMethodName("close");
                }),
                server.store());
    }

    @Test
    void aMissingDriverIsNamed() {
        runner().withClassLoader(new FilteredClassLoader("com.mongodb"))
                .run(context -> Contexts.assertFailure(context).contains("Add org.mongodb:mongodb-driver-sync"));
    }

    @Test
    void aMissingClientIsNamed() {
        runner().run(context -> Contexts.assertFailure(context).contains("no MongoDatabaseFactory or MongoClient"));
    }

    @Test
    void aDatabaseIsNeverGuessed() {
        runner().withConfiguration(Contexts.boots("MongoAutoConfiguration"))
                .withPropertyValues(MongoServer.springProperties("mongodb://127.0.0.1:" + server.port()))
                .run(context ->
                        Contexts.assertFailure(context).contains("no setting names the database", "mongodb.database"));
    }

    @Test
    void oneOfTwoClientsIsNeverGuessed() {
        runner().withBean("one", MongoClient.class, () -> MongoClients.create(server.uri()))
                .withBean("two", MongoClient.class, () -> MongoClients.create(server.uri()))
                .run(context -> Contexts.assertFailure(context).contains("[one, two]", "@Primary"));
    }

    private void assertClaimsAndReleases(ApplicationContextRunner runner, MarkStore store) {
        runner.run(context -> {
            assertThat(Contexts.nextParts(context).workerId()).isZero();
            assertThat(store.read(namespace, "marks/0")).endsWith("held");
        });
        assertThat(store.read(namespace, "marks/0")).endsWith("released");
    }

    private ApplicationContextRunner runner() {
        return Contexts.runner(directory)
                .withPropertyValues(server.springProperties())
                .withPropertyValues(
                        "snowflake.strategy=mongodb", "snowflake.max-worker-id=0", "snowflake.namespace=" + namespace);
    }
}
