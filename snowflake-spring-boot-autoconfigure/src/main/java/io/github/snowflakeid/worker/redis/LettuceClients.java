package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.internal.SettingException;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.ClientOptions.DisconnectedBehavior;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Objects;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Makes Lettuce clients with another factory's servers, credentials and TLS, which never reconnect. */
final class LettuceClients implements DisposableClient.Maker {

    private final RedisConfiguration servers;

    /** The application may switch its own factory to another database, and the marks must not follow. */
    private final int database;

    private final LettuceClientConfiguration configuration;

    LettuceClients(LettuceConnectionFactory settings) {
        servers = serversOf(settings);
        database = settings.getDatabase();
        LettuceClientConfiguration theirs = settings.getClientConfiguration();
        LettuceClientConfigurationBuilder ours = LettuceClientConfiguration.builder()
                .clientOptions(withoutRetries(theirs.getClientOptions()
                        .orElseGet(() ->
                                settings.isClusterAware() ? ClusterClientOptions.create() : ClientOptions.create())))
                .commandTimeout(DisposableClient.TIMEOUT)
                .shutdownTimeout(DisposableClient.TIMEOUT)
                .shutdownQuietPeriod(Duration.ZERO);
        theirs.getClientResources().ifPresent(ours::clientResources);
        theirs.getClientName().ifPresent(ours::clientName);
        theirs.getRedisCredentialsProviderFactory().ifPresent(ours::redisCredentialsProviderFactory);
        // With this setting Lettuce listens to the Sentinels, and leaves a replaced master even if that still answers.
        if (settings.isRedisSentinelAware() || theirs.getReadFrom().isPresent()) {
            ours.readFrom(ReadFrom.UPSTREAM);
        }
        if (theirs.isUseSsl()) {
            var ssl = ours.useSsl().verifyPeer(theirs.getVerifyMode());
            if (theirs.isStartTls()) {
                ssl.startTls();
            }
        }
        configuration = ours.build();
    }

    /** The getters will not do: for a static master and replicas, or a URI, they give localhost:6379. */
    private static RedisConfiguration serversOf(LettuceConnectionFactory settings) {
        try {
            Field field = LettuceConnectionFactory.class.getDeclaredField("configuration");
            field.setAccessible(true);
            return (RedisConfiguration) Objects.requireNonNull(field.get(settings));
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new SettingException(
                            "strategy",
                            "redis",
                            "it cannot read which servers "
                                    + settings.getClass().getName() + " uses.",
                            "Give it a LettuceConnectionFactory that is not behind a proxy.")
                    .because(e);
        }
    }

    private static ClientOptions withoutRetries(ClientOptions options) {
        // Lettuce 7 would reject a cluster's first command to each node. One that is accepted is still never replayed.
        DisconnectedBehavior whenDisconnected = options instanceof ClusterClientOptions
                ? DisconnectedBehavior.ACCEPT_COMMANDS
                : DisconnectedBehavior.REJECT_COMMANDS;
        return options.mutate()
                .autoReconnect(false)
                .disconnectedBehavior(whenDisconnected)
                .timeoutOptions(TimeoutOptions.enabled(DisposableClient.TIMEOUT))
                .socketOptions(options.getSocketOptions()
                        .mutate()
                        .connectTimeout(DisposableClient.TIMEOUT)
                        .build())
                .build();
    }

    @Override
    public DisposableClient.Running start() {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(servers, configuration) {
            @Override
            public int getDatabase() {
                return database;
            }
        };
        factory.afterPropertiesSet();
        return new DisposableClient.Running(factory, factory::destroy);
    }
}
