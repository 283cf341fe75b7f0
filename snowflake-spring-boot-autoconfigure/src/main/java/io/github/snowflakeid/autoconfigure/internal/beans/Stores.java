package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The application's shared stores, one of each kind, opened on first use. A bean that uses one injects this bean, so
 * Spring closes all of a store's users before the store.
 */
public final class Stores implements AutoCloseable {

    public static final String BEAN_NAME = "snowflakeMarkStores";

    private final List<StoreFactory> factories;
    private final Launch launch;
    private final Map<String, MarkStore> opened = new ConcurrentHashMap<>();

    public Stores(List<StoreFactory> factories, Launch launch) {
        this.launch = launch;
        this.factories = factories.stream()
                .sorted(Comparator.comparing(StoreFactory::name))
                .toList();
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

    public List<StoreFactory> factories() {
        return factories;
    }

    /** The kinds of database that the application has. */
    public List<DatabaseFactory> databases() {
        return factories.stream()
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
        List<String> names = Stream.concat(Stream.of(others), factories.stream().map(StoreFactory::name))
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
                () -> factories.stream()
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
    public void close() {
        opened.values().forEach(MarkStore::close);
    }
}
