package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.core.io.support.SpringFactoriesLoader.ArgumentResolver;

/**
 * The application's shared stores, one of each kind, opened on first use. A bean that uses one injects this bean, so
 * Spring closes all of a store's users before the store.
 */
public final class Stores implements AutoCloseable {

    public static final String BEAN_NAME = "snowflakeMarkStores";

    private final ConfigurableListableBeanFactory beans;
    private final ObjectProvider<DataSource> marked;
    private final Launch launch;
    private final Map<String, MarkStore> opened = new ConcurrentHashMap<>();
    private volatile @Nullable List<StoreFactory> factories;

    /** The marked DataSources are those with {@code @SnowflakeDataSource}. Call it on the thread that starts the application. */
    public Stores(ConfigurableListableBeanFactory beans, ObjectProvider<DataSource> marked) {
        this.beans = beans;
        this.marked = marked;
        launch = Launch.of(Objects.requireNonNull(beans.getBeanClassLoader()));
    }

    /** Keeps a bean that a strategy looked up, and so never declared, open until the stores have closed. */
    public static <T> T keepOpen(ConfigurableListableBeanFactory beans, Class<T> type, T bean) {
        for (String name : beans.getBeanNamesForType(type, false, false)) {
            if (beans.containsSingleton(name) && beans.getBean(name) == bean) {
                beans.registerDependentBean(name, BEAN_NAME);
            }
        }
        return bean;
    }

    /** Loads them on first use. That creates no bean, so the lock is safe. */
    public synchronized List<StoreFactory> factories() {
        if (factories == null) {
            factories = SpringFactoriesLoader.forDefaultResourceLocation(beans.getBeanClassLoader())
                    .load(
                            StoreFactory.class,
                            ArgumentResolver.of(ConfigurableListableBeanFactory.class, beans)
                                    .and(ObjectProvider.class, marked));
        }
        return factories;
    }

    /** The kinds of database that the application has. */
    public List<DatabaseFactory> databases() {
        return factories().stream()
                .filter(DatabaseFactory.class::isInstance)
                .map(DatabaseFactory.class::cast)
                .filter(DatabaseFactory::isPresent)
                .toList();
    }

    public Launch launch() {
        return launch;
    }

    /** Returns the name that the key's value means, in any letter case: a store's, or one of the others. */
    public String choose(String key, String typed, String... others) {
        for (String other : others) {
            if (other.equalsIgnoreCase(typed)) {
                return other;
            }
        }
        List<String> names = Stream.concat(
                        Stream.of(others), factories().stream().map(StoreFactory::name))
                .toList();
        return names.stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> TypedValues.unknown(key, typed, names.stream()));
    }

    /** Returns the one store of a name that {@link #choose} gave. The caller does not close it. */
    public MarkStore get(String name) {
        return once(
                name,
                () -> factories().stream()
                        .filter(factory -> factory.name().equals(name))
                        .findFirst()
                        .orElseThrow()
                        .open());
    }

    /** Returns the store in a database that the library chose. */
    public MarkStore unasked(DatabaseFactory database) {
        return once("unasked " + database.name(), () -> database.openUnasked(launch));
    }

    /** Returns the store in a database that is only looked into. */
    public MarkStore toRead(DatabaseFactory database) {
        return once("reading " + database.name(), database::openToRead);
    }

    /** Returns the store that a bean of the application's is. */
    public MarkStore own(MarkStore bean) {
        return launch == Launch.TRAINING ? once("custom", MemoryStore::new) : bean;
    }

    private MarkStore once(String key, Supplier<MarkStore> opener) {
        MarkStore shared = opened.get(key);
        if (shared != null) {
            return shared;
        }
        // No lock is held, because opening creates beans, and one of them may ask for the store too. A training run
        // happens where an image is built, and no store can be reached there.
        MarkStore store = launch == Launch.TRAINING ? new MemoryStore() : opener.get();
        MarkStore earlier = opened.putIfAbsent(key, store);
        if (earlier == null) {
            return store;
        }
        store.close();
        return earlier;
    }

    @Override
    public void close() throws Exception {
        opened.values().forEach(MarkStore::close);
        for (StoreFactory factory : Objects.requireNonNullElse(factories, List.<StoreFactory>of())) {
            factory.close();
        }
    }
}
