package io.github.snowflakeid.worker.redis;

import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Makes Jedis clients with another factory's servers, credentials and TLS, and a small pool of their own. */
final class JedisClients implements Supplier<DisposableClient.Running> {

    private final JedisConnectionFactory settings;
    private final JedisClientConfiguration configuration;

    JedisClients(JedisConnectionFactory settings) {
        this.settings = settings;
        JedisClientConfiguration theirs = settings.getClientConfiguration();
        // The interface gains methods from one Spring Data line to the next, and a proxy forwards them all.
        configuration = (JedisClientConfiguration) Proxy.newProxyInstance(
                JedisClientConfiguration.class.getClassLoader(),
                new Class<?>[] {JedisClientConfiguration.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getConnectTimeout", "getReadTimeout" -> DisposableClient.TIMEOUT;
                    case "isUsePooling" -> true;
                    case "getPoolConfig" -> Optional.of(pool());
                    default -> method.invoke(theirs, arguments);
                });
    }

    private static GenericObjectPoolConfig<?> pool() {
        GenericObjectPoolConfig<?> pool = new GenericObjectPoolConfig<>();
        pool.setMaxWait(DisposableClient.TIMEOUT);
        pool.setJmxEnabled(false);
        return pool;
    }

    @Override
    public DisposableClient.Running get() {
        JedisConnectionFactory factory = factory();
        factory.afterPropertiesSet();
        return new DisposableClient.Running(factory, factory::destroy);
    }

    private JedisConnectionFactory factory() {
        RedisSentinelConfiguration sentinel = settings.getSentinelConfiguration();
        if (sentinel != null) {
            return new JedisConnectionFactory(sentinel, configuration);
        }
        RedisClusterConfiguration cluster = settings.getClusterConfiguration();
        if (cluster != null) {
            return new JedisConnectionFactory(withOneAttempt(cluster), configuration);
        }
        return new JedisConnectionFactory(Objects.requireNonNull(settings.getStandaloneConfiguration()), configuration);
    }

    /** Jedis takes the number of redirects for a number of attempts, and would send a write again after a time-out. */
    private static RedisClusterConfiguration withOneAttempt(RedisClusterConfiguration theirs) {
        RedisClusterConfiguration ours = new RedisClusterConfiguration();
        ours.setClusterNodes(theirs.getClusterNodes());
        ours.setUsername(theirs.getUsername());
        ours.setPassword(theirs.getPassword());
        ours.setMaxRedirects(1);
        return ours;
    }
}
