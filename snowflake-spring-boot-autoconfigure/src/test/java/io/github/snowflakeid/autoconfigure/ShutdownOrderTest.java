package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfigurationTest.LifecycleUser;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.Redis;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

class ShutdownOrderTest {

    @TempDir
    Path directory;

    @Test
    @Tag("full")
    void aStoreOnTheApplicationsRedisClientReleasesItsWorkerAfterPreDestroy() {
        try (Redis redis = Redis.start()) {
            List<Long> ids = new ArrayList<>();
            ApplicationContextRunner runner = Contexts.runner(directory)
                    .withConfiguration(AutoConfigurations.of(RedisAutoConfiguration.class))
                    .withPropertyValues(redis.springProperties())
                    .withPropertyValues("snowflake.max-worker-id=0", "snowflake.acquire-timeout=15")
                    .withBean(TemplateStore.class);
            runner.withBean(LifecycleUser.class, ids)
                    .run(context -> assertThat(context).hasNotFailed());
            assertThat(ids).hasSize(3);

            // The pool has one worker ID, so this starts only if the first run gave it back.
            runner.run(context ->
                    assertThat(context.getBean(IdGenerator.class).nextId()).isGreaterThan(ids.get(2)));
        }
    }

    @Test
    void aClientIsRestartedOnlyIfItWasRunningAndIsLeftStopped() {
        assertThat(lifeOfAClient(true)).containsExactly("start", "stop", "start", "stop");
        assertThat(lifeOfAClient(false)).isEmpty();
    }

    private List<String> lifeOfAClient(boolean started) {
        Client client = new Client();
        Contexts.runner(directory)
                .withBean(Client.class, () -> client)
                .withBean(ClientStore.class)
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    if (started) {
                        client.start();
                    }
                });
        return client.calls;
    }

    static class Client implements Lifecycle {

        final List<String> calls = new ArrayList<>();

        @Override
        public void start() {
            calls.add("start");
        }

        @Override
        public void stop() {
            calls.add("stop");
        }

        @Override
        public boolean isRunning() {
            return calls.size() % 2 == 1;
        }
    }

    static class ClientStore extends MapStore {
        ClientStore(Client client) {
            Objects.requireNonNull(client);
        }
    }

    record TemplateStore(StringRedisTemplate redis) implements MarkStore {

        private static final RedisScript<Boolean> COMPARE_AND_SET = RedisScript.of("""
                if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return false end
                redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
                return true
                """, Boolean.class);

        @Override
        public Map<String, String> readAll(String namespace) {
            return redis.<String, String>opsForHash().entries(namespace);
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            return redis.execute(
                    COMPARE_AND_SET, List.of(namespace), key, Objects.requireNonNullElse(expected, ""), value);
        }
    }
}
