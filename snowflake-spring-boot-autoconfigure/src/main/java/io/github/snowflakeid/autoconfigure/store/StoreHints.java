package io.github.snowflakeid.autoconfigure.store;

import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;

/** What the stores reach by name or by reflection, which a native image can do only if it was told to. */
final class StoreHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        for (String library : List.of(
                EtcdStoreFactory.CLIENT,
                MongoStoreFactory.BLOCKING,
                MongoStoreFactory.REACTIVE,
                MongoStoreFactory.SPRING_DATA,
                MongoStoreFactory.FACTORY,
                MongoStoreFactory.REACTIVE_FACTORY,
                ZooKeeperStoreFactory.CLIENT)) {
            hints.reflection().registerTypeIfPresent(loader, library);
        }
        // The jdbc store lends a spare connection through a proxy, and asks Hikari 7 for its credentials.
        hints.proxies().registerJdkProxy(Connection.class);
        for (String type : List.of(
                Connection.class.getName(),
                "com.zaxxer.hikari.HikariConfig",
                "com.zaxxer.hikari.HikariCredentialsProvider")) {
            hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
        // The Redis store copies the settings of the application's connection factory.
        TypeReference jedis = TypeReference.of(RedisStoreFactory.PACKAGE + "jedis.JedisClientConfiguration");
        hints.proxies().registerJdkProxy(jedis);
        hints.reflection()
                .registerType(jedis, MemberCategory.INVOKE_PUBLIC_METHODS)
                .registerType(
                        TypeReference.of(RedisStoreFactory.PACKAGE + "lettuce.LettuceConnectionFactory"),
                        type -> type.withField("configuration"))
                .registerTypeIfPresent(
                        loader, "redis.clients.jedis.JedisSentinelPool", type -> type.withField("masterListeners"));
    }
}
