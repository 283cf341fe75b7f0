package io.github.snowflakeid.stored;

import io.github.snowflakeid.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A line has the key of a hash, one of its fields, and the value. */
@Tag("full")
class RedisFixturesTest extends StoreFixtures {

    @AutoClose
    private final RedisServer server = new RedisServer();

    @AutoClose("shutdown")
    private final RedisClient client = RedisClient.create("redis://127.0.0.1:" + server.port());

    private final RedisCommands<String, String> redis = client.connect().sync();

    RedisFixturesTest() {
        super("redis.tsv", RedisServer.Opener.class);
    }

    @Override
    String address() {
        return server.address(server.port());
    }

    @Override
    void wipe() {
        server.wipe();
    }

    @Override
    List<String> dump() {
        return redis.keys("*").stream()
                .flatMap(key -> redis.hgetall(key).entrySet().stream()
                        .map(field -> String.join("\t", key, field.getKey(), field.getValue())))
                .sorted()
                .toList();
    }

    @Override
    void load(List<String> lines) {
        lines.stream().map(line -> line.split("\t", -1)).forEach(fields -> redis.hset(fields[0], fields[1], fields[2]));
    }
}
