package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.worker.redis.RedisMarkStore;
import io.lettuce.core.resource.ClientResources;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The redis strategy. It touches no connection factory unless it is chosen. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RedisProperties.class)
@ImportRuntimeHints(RedisStoreConfiguration.Hints.class)
class RedisStoreConfiguration implements StoreFactory {

    private static final String PACKAGE = "org.springframework.data.redis.connection.";

    private final ConfigurableListableBeanFactory beans;

    RedisStoreConfiguration(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public MarkStore open() {
        requireLibrary(
                "spring-boot-starter-data-redis", PACKAGE + "RedisConnectionFactory", beans.getBeanClassLoader());
        return new Opener().open();
    }

    /** A separate class, so that Spring Data Redis is loaded only once it is known to be there. */
    private final class Opener {

        MarkStore open() {
            RedisConnectionFactory factory =
                    beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique();
            if (factory == null) {
                String[] names = beans.getBeanNamesForType(RedisConnectionFactory.class);
                throw names.length == 0
                        ? refusal(
                                "there is no RedisConnectionFactory bean.",
                                "Add spring-boot-starter-data-redis and set spring.data.redis.host, or choose another"
                                        + " strategy.")
                        : ambiguity(
                                RedisConnectionFactory.class,
                                names,
                                "Make one @Primary, or declare a RedisMarkStore bean and remove snowflake.strategy.");
            }
            // The store shares Lettuce's threads with the application, but does not need its factory to be running.
            if (factory instanceof LettuceConnectionFactory lettuce) {
                lettuce.getClientConfiguration()
                        .getClientResources()
                        .ifPresent(threads -> Stores.keepOpen(beans, ClientResources.class, threads));
            }
            return new RedisMarkStore(
                    factory, beans.getBean(RedisProperties.class).keyPrefix());
        }
    }

    /** What the store needs in a native image to copy a factory's settings. */
    static final class Hints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            TypeReference jedis = TypeReference.of(PACKAGE + "jedis.JedisClientConfiguration");
            hints.proxies().registerJdkProxy(jedis);
            hints.reflection()
                    .registerType(jedis, MemberCategory.INVOKE_PUBLIC_METHODS)
                    .registerType(
                            TypeReference.of(PACKAGE + "lettuce.LettuceConnectionFactory"),
                            type -> type.withField("configuration"));
        }
    }
}
