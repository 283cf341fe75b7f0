package io.github.snowflakeid.worker.redis;

import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.exceptions.JedisAskDataException;

/** Makes Jedis clients with another factory's servers, credentials and TLS, and a small pool of their own. */
final class JedisClients implements DisposableClient.Maker {

    private final JedisConnectionFactory settings;
    private final JedisClientConfiguration configuration;

    /** The application may switch its own factory to another database, and the marks must not follow. */
    private final int database;

    JedisClients(JedisConnectionFactory settings) {
        this.settings = settings;
        database = settings.getDatabase();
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
    public DisposableClient.Running start() {
        RedisSentinelConfiguration sentinel = settings.getSentinelConfiguration();
        if (sentinel != null) {
            return started(new JedisSentinelFactory(sentinel, configuration, database));
        }
        RedisClusterConfiguration cluster = settings.getClusterConfiguration();
        if (cluster != null) {
            return started(new JedisConnectionFactory(withOneAttempt(cluster), configuration));
        }
        RedisStandaloneConfiguration server = Objects.requireNonNull(settings.getStandaloneConfiguration());
        return single(server.getHostName(), server.getPort(), server);
    }

    @Override
    public Optional<DisposableClient.Running> askedInstead(RuntimeException failure) {
        return RedisFailures.withCauses(failure, 0).stream()
                .filter(JedisAskDataException.class::isInstance)
                .map(ask -> ((JedisAskDataException) ask).getTargetNode())
                .findFirst()
                .flatMap(node -> Optional.ofNullable(settings.getClusterConfiguration())
                        .map(login -> single(node.getHost(), node.getPort(), login)));
    }

    private DisposableClient.Running single(String host, int port, RedisConfiguration.WithAuthentication login) {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(host, port);
        server.setUsername(login.getUsername());
        server.setPassword(login.getPassword());
        server.setDatabase(database);
        return started(new JedisConnectionFactory(server, configuration));
    }

    private static DisposableClient.Running started(JedisConnectionFactory factory) {
        factory.afterPropertiesSet();
        return new DisposableClient.Running(factory, factory::destroy);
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
