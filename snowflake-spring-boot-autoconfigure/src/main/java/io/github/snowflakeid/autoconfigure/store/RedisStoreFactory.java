package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.worker.redis.RedisMarkStore;
import io.lettuce.core.resource.ClientResources;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The redis strategy. It touches no connection factory unless it is chosen. */
final class RedisStoreFactory extends AbstractStoreFactory {

    static final String PACKAGE = "org.springframework.data.redis.connection.";

    RedisStoreFactory(ConfigurableListableBeanFactory beans) {
        super("redis", beans);
    }

    @Override
    public Optional<String> offer() {
        return offerWith(PACKAGE + "RedisConnectionFactory", ", though Redis can forget");
    }

    @Override
    public MarkStore open() {
        requireLibrary("spring-boot-starter-data-redis", PACKAGE + "RedisConnectionFactory");
        return new Opener().open();
    }

    /** A separate class, so that Spring Data Redis is loaded only once it is known to be there. */
    private final class Opener {

        MarkStore open() {
            RedisConnectionFactory factory = uniqueBean(
                            RedisConnectionFactory.class,
                            "Make one @Primary, or declare a RedisMarkStore bean and remove snowflake.strategy.")
                    .orElseThrow(() -> refusal(
                            "there is no RedisConnectionFactory bean.",
                            "Add spring-boot-starter-data-redis and set spring.data.redis.host, or choose another"
                                    + " strategy."));
            // The store shares Lettuce's threads with the application, but does not need its factory to be running.
            if (factory instanceof LettuceConnectionFactory lettuce) {
                lettuce.getClientConfiguration()
                        .getClientResources()
                        .ifPresent(threads -> Stores.keepOpen(beans, ClientResources.class, threads));
            }
            return new RedisMarkStore(
                    factory, TypedValues.of(beans, RedisProperties.class).keyPrefix());
        }
    }
}
