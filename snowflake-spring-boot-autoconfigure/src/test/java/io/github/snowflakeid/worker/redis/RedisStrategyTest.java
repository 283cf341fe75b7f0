package io.github.snowflakeid.worker.redis;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.testing.Certificates;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Redis;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@Tag("full")
class RedisStrategyTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void itUsesTheApplicationsUserAndDatabaseAndNeedsOnlyTheDocumentedPermissions(String client) {
        try (Redis redis = Redis.start("--maxmemory-policy", "allkeys-lru");
                Logs logs = new Logs()) {
            redis.send("ACL SETUSER ids on >s3cret ~shop:* +select +eval +hget +hgetall +hset +hdel +time");
            servesAndReleases(
                    client,
                    application(client, redis.springProperties())
                            .withPropertyValues(
                                    "spring.data.redis.username=ids",
                                    "spring.data.redis.password=s3cret",
                                    "spring.data.redis.database=3",
                                    "snowflake.redis.key-prefix=shop"),
                    redis,
                    "SELECT 3\r\nHGET shop:default marks/0");
            assertThat(logs.warnings()).as("INFO is refused").isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void itWorksOnAClusterAndNamesAWrongPasswordThere(String client) {
        try (Redis redis = Redis.cluster()) {
            redis.send("ACL SETUSER ids on >s3cret ~* +@all");
            ApplicationContextRunner runner = application(client, redis.springProperties())
                    .withPropertyValues(
                            "spring.data.redis.cluster.nodes=127.0.0.1:" + redis.port(),
                            "spring.data.redis.username=ids");
            servesAndReleases(client, runner.withPropertyValues("spring.data.redis.password=s3cret"), redis);
            // The application's own Jedis factory connects to a cluster as it starts, and so fails before the store.
            if (client.equals("lettuce")) {
                stopsAtOnce(
                        runner.withPropertyValues("spring.data.redis.password=m1stake"), "spring.data.redis.password");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void itFindsTheMasterThroughASentinel(String client) {
        try (Redis master = Redis.start();
                Redis sentinel = Redis.sentinel(master)) {
            servesAndReleases(
                    client,
                    application(client, sentinel.springProperties())
                            .withPropertyValues(
                                    "spring.data.redis.sentinel.master=main",
                                    "spring.data.redis.sentinel.nodes=127.0.0.1:" + sentinel.port()),
                    master);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void itUsesAnSslBundleAndRefusesAnUntrustedCertificate(String client) {
        Certificates.write(directory, "server", "stranger");
        String port = "" + Machine.freePort();
        try (Redis redis = Redis.start(
                "--tls-port",
                port,
                "--tls-auth-clients",
                "no",
                "--tls-cert-file",
                file("server.crt"),
                "--tls-key-file",
                file("server.key"))) {
            ApplicationContextRunner runner = application(
                    client,
                    "spring.data.redis.host=127.0.0.1",
                    "spring.data.redis.port=" + port,
                    "spring.data.redis.ssl.bundle=redis");
            String trust = "spring.ssl.bundle.pem.redis.truststore.certificate=file:";

            servesAndReleases(client, runner.withPropertyValues(trust + file("server.crt")), redis);
            stopsAtOnce(runner.withPropertyValues(trust + file("stranger.crt")), "spring.data.redis.ssl.bundle");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void whatWaitingCannotCureStopsStartUp(String client) {
        try (Redis redis = Redis.start()) {
            ApplicationContextRunner runner = application(client, redis.springProperties());
            ApplicationContextRunner user =
                    runner.withPropertyValues("spring.data.redis.username=ids", "spring.data.redis.password=s3cret");
            for (String rules : List.of("~* +@all -eval", "~* +@all -hset", "resetkeys ~other:* +@all")) {
                redis.send("ACL SETUSER ids reset on >s3cret " + rules);
                stopsAtOnce(user, "Allow the user the commands");
            }
            stopsAtOnce(user.withPropertyValues("spring.data.redis.password=m1stake"), "spring.data.redis.password");
            stopsAtOnce(runner.withPropertyValues("spring.data.redis.database=99"), "spring.data.redis.database");
            stopsAtOnce(runner.withPropertyValues("snowflake.redis.key-prefix=a b"), "no spaces");
            stopsAtOnce(runner.withPropertyValues("snowflake.redis.key-prefix=${PREFIX}"), "unresolved placeholder");
            redis.send("SET snowflake:default text");
            stopsAtOnce(runner, "Choose another snowflake.redis.key-prefix");
            redis.send("CONFIG SET requirepass s3cret");
            stopsAtOnce(runner, "spring.data.redis.password");
        }
    }

    @Test
    void aMissingLibraryOrAMissingOrAmbiguousFactoryIsNamed() {
        ApplicationContextRunner runner = Contexts.runner(directory).withPropertyValues("snowflake.strategy=redis");
        int port = Machine.freePort();

        stopsAtOnce(
                runner.withClassLoader(new FilteredClassLoader("org.springframework.data.redis")),
                "Add spring-boot-starter-data-redis (or");
        stopsAtOnce(runner, "no RedisConnectionFactory bean");
        stopsAtOnce(
                runner.withBean(
                                "a",
                                RedisConnectionFactory.class,
                                () -> new LettuceConnectionFactory("127.0.0.1", port))
                        .withBean(
                                "b",
                                RedisConnectionFactory.class,
                                () -> new LettuceConnectionFactory("127.0.0.1", port)),
                "beans [a, b]");
    }

    private ApplicationContextRunner application(String client, String... properties) {
        return Contexts.runner(directory)
                .withConfiguration(
                        Contexts.boots("RedisAutoConfiguration", "DataRedisAutoConfiguration", "SslAutoConfiguration"))
                .withPropertyValues(
                        "snowflake.strategy=redis",
                        "snowflake.max-worker-id=0",
                        "snowflake.reclaim.when-empty=false",
                        "spring.data.redis.client-type=" + client)
                .withPropertyValues(properties);
    }

    private static void servesAndReleases(String client, ApplicationContextRunner runner, Redis redis) {
        servesAndReleases(client, runner, redis, "HGET snowflake:default marks/0");
    }

    private static void servesAndReleases(
            String client, ApplicationContextRunner runner, Redis redis, String readMark) {
        runner.run(context -> {
            assertThat(context.getBean(IdGenerator.class).nextId()).isPositive();
            assertThat(context.getBean(RedisConnectionFactory.class)
                            .getClass()
                            .getSimpleName()
                            .toLowerCase(Locale.ROOT))
                    .startsWith(client);
            assertThat(redis.send(readMark)).contains(" held");
        });
        assertThat(redis.send(readMark)).contains(" released");
    }

    private static void stopsAtOnce(ApplicationContextRunner runner, String fix) {
        runner.run(
                context -> assertFailure(context).contains(fix).doesNotContain("acquire-timeout", "s3cret", "m1stake"));
    }

    private String file(String name) {
        return directory.resolve(name).toString();
    }
}
