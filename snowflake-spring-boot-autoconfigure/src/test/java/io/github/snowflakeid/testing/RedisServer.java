package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.redis.RedisMarkStore;
import java.util.function.Function;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Redis as the server of the redis strategy. It syncs every write to disk, so a crash loses nothing. */
public final class RedisServer implements StoreServer {

    private final Redis redis = Redis.start("--appendonly", "yes", "--appendfsync", "always");

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String port) {
            return new RedisMarkStore(new LettuceConnectionFactory("127.0.0.1", Integer.parseInt(port)), "snowflake");
        }
    }

    /** The settings that point an application at this server, and spare its first start most of the grace. */
    public String[] springProperties() {
        return new String[] {
            "snowflake.strategy=redis",
            "snowflake.reclaim.grace=1s",
            "spring.data.redis.host=127.0.0.1",
            "spring.data.redis.port=" + port()
        };
    }

    @Override
    public int port() {
        return redis.port();
    }

    @Override
    public String address(int throughPort) {
        return "" + throughPort;
    }

    @Override
    public Class<Opener> opener() {
        return Opener.class;
    }

    @Override
    public void crash() {
        redis.kill();
    }

    @Override
    public void start() {
        redis.restart();
    }

    @Override
    public void wipe() {
        assertThat(redis.send("FLUSHALL")).startsWith("+OK");
    }

    @Override
    public void close() {
        redis.close();
    }
}
