package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.testing.FurtherFlavour;
import io.github.snowflakeid.testing.Redis;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Valkey through Jedis. */
@Tag("full")
@ExtendWith(FurtherFlavour.class)
class ValkeyStoreTest extends RedisStoreContract {

    @BeforeAll
    static void startServer() {
        redis = Redis.valkey();
    }

    @Override
    RedisConnectionFactory factory(int port) {
        return new JedisConnectionFactory(
                new RedisStandaloneConfiguration("127.0.0.1", port),
                JedisClientConfiguration.builder()
                        .readTimeout(Duration.ofMinutes(1))
                        .build());
    }
}
