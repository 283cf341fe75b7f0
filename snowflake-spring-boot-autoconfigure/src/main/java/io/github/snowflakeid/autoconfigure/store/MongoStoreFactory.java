package io.github.snowflakeid.autoconfigure.store;

import com.mongodb.ConnectionString;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.beans.TestRunStore;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.worker.mongodb.BlockingMongoStore;
import io.github.snowflakeid.worker.mongodb.ReactiveMongoStore;
import java.time.Duration;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.env.Environment;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.ReactiveMongoDatabaseFactory;
import org.springframework.util.StringUtils;

/** The mongodb strategy. No class of a driver is loaded unless it is chosen. */
final class MongoStoreFactory extends AbstractStoreFactory implements DatabaseFactory {

    static final String BLOCKING = "com.mongodb.client.MongoClient";
    static final String REACTIVE = "com.mongodb.reactivestreams.client.MongoClient";
    static final String SPRING_DATA = "org.springframework.data.mongodb.SessionSynchronization";
    static final String FACTORY = "org.springframework.data.mongodb.MongoDatabaseFactory";
    static final String REACTIVE_FACTORY = "org.springframework.data.mongodb.ReactiveMongoDatabaseFactory";

    /** Boot's bean that owns the reactive client's threads. The client does not declare that it needs it. */
    private static final String EVENT_LOOP = "nettyDriverCustomizer";

    private final Environment environment;

    MongoStoreFactory(ConfigurableListableBeanFactory beans) {
        super("mongodb", beans);
        environment = beans.getBean(Environment.class);
    }

    @Override
    public String title() {
        return "its MongoDB database";
    }

    @Override
    public boolean isPresent() {
        return !BeanNames.of(beans, BLOCKING, REACTIVE).isEmpty()
                || (has(BLOCKING) && !BeanNames.of(beans, FACTORY).isEmpty())
                || (has(REACTIVE) && !BeanNames.of(beans, REACTIVE_FACTORY).isEmpty());
    }

    @Override
    public MarkStore openUnasked(Launch launch) {
        return launch == Launch.TEST ? new TestRunStore(open()) : open();
    }

    @Override
    public MarkStore open() {
        if (!has(REACTIVE)) {
            requireLibrary("org.mongodb:mongodb-driver-sync", BLOCKING);
        }
        String collection = TypedValues.of(beans, MongoProperties.class).collection();
        return Optional.<MarkStore>empty()
                .or(() -> has(SPRING_DATA) && has(BLOCKING) ? new Blocking().ofFactory(collection) : Optional.empty())
                .or(() -> has(SPRING_DATA) && has(REACTIVE) ? new Reactive().ofFactory(collection) : Optional.empty())
                .or(() -> has(BLOCKING) ? new Blocking().ofClient(collection) : Optional.empty())
                .or(() -> has(REACTIVE) ? new Reactive().ofClient(collection) : Optional.empty())
                .orElseThrow(() -> refusal(
                        "there is no MongoDatabaseFactory or MongoClient bean.",
                        "Add spring-boot-starter-data-mongodb and set " + bootsPrefix()
                                + "uri, or choose another strategy."));
    }

    private <T> Optional<T> bean(Class<T> type) {
        return uniqueBean(type, "Make one @Primary.").map(bean -> Stores.keepOpen(beans, type, bean));
    }

    /** Each line of Boot ignores the other's settings, and so must we. */
    private static String bootsPrefix() {
        return SpringBootVersion.getVersion().startsWith("3.") ? "spring.data.mongodb." : "spring.mongodb.";
    }

    private String databaseName() {
        String prefix = bootsPrefix();
        return setting(prefix + "database")
                .or(() -> setting(prefix + "uri").map(uri -> new ConnectionString(uri).getDatabase()))
                .orElseThrow(() -> refusal(
                        "no setting names the database.",
                        "Set " + prefix + "database, or name the database in " + prefix + "uri."));
    }

    private Optional<String> setting(String key) {
        return Optional.ofNullable(environment.getProperty(key)).filter(StringUtils::hasText);
    }

    /** The only code here that names the blocking driver. A factory's own database is never bound to a transaction. */
    private final class Blocking {

        Optional<MarkStore> ofFactory(String collection) {
            return bean(MongoDatabaseFactory.class)
                    .map(factory -> BlockingMongoStore.of(factory.getMongoDatabase(), collection));
        }

        Optional<MarkStore> ofClient(String collection) {
            return bean(com.mongodb.client.MongoClient.class)
                    .map(client -> BlockingMongoStore.of(client.getDatabase(databaseName()), collection));
        }
    }

    /** The only code here that names the reactive driver. */
    private final class Reactive {

        /** It waits on a future, because Reactor forbids {@code block} on threads that may create a lazy bean. */
        Optional<MarkStore> ofFactory(String collection) {
            return bean(ReactiveMongoDatabaseFactory.class)
                    .map(factory -> factory.getMongoDatabase()
                            .single()
                            .timeout(Duration.ofSeconds(3))
                            .toFuture()
                            .join())
                    .map(database -> store(database, collection));
        }

        Optional<MarkStore> ofClient(String collection) {
            return bean(com.mongodb.reactivestreams.client.MongoClient.class)
                    .map(client -> store(client.getDatabase(databaseName()), collection));
        }

        private MarkStore store(com.mongodb.reactivestreams.client.MongoDatabase database, String collection) {
            if (beans.containsSingleton(EVENT_LOOP)) {
                beans.registerDependentBean(EVENT_LOOP, Stores.BEAN_NAME);
            }
            return ReactiveMongoStore.of(database, collection);
        }
    }
}
