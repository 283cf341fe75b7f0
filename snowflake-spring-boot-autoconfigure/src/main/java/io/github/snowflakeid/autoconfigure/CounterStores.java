package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.MemoryStore;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.internal.SettingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds the store of a counter, and refuses one in which its numbers would repeat. */
final class CounterStores {

    private final SnowflakeProperties shared;
    private final Stores stores;
    private final ConfigurableListableBeanFactory beans;

    /** Counters with the same store object share one background thread. */
    private final AtomicReference<@Nullable MarkStore> ofStrategy = new AtomicReference<>();

    CounterStores(SnowflakeProperties shared, Stores stores, ConfigurableListableBeanFactory beans) {
        this.shared = shared;
        this.stores = stores;
        this.beans = beans;
    }

    /** The store of a counter that is built in code and given none. */
    MarkStore ofStrategy() {
        return ofStrategy("give the counter's builder a store");
    }

    MarkStore ofStrategy(String otherwise) {
        if (ofStrategy.get() == null) {
            ofStrategy.compareAndSet(null, stores.launch() == Launch.TRAINING ? new MemoryStore() : find(otherwise));
        }
        return Objects.requireNonNull(ofStrategy.get());
    }

    private MarkStore find(String otherwise) {
        StrategyChoice choice = StrategyChoice.make(shared, null, stores, beans);
        if (!(choice.strategy() instanceof MarkStore store)) {
            throw new SettingException(
                    "A counter needs a shared store, and the strategy " + choice.name() + " has none.",
                    "Set snowflake.strategy to a shared store, such as jdbc, or " + otherwise + ".");
        }
        if (store.isForgetful()) {
            throw new SettingException(
                    "The store of the strategy " + choice.name() + " can forget, and a counter would then repeat.",
                    "To choose a durable store, or to accept that risk with " + choice.name() + ", " + otherwise + ".");
        }
        return choice.byDefault() || store instanceof MemoryStore ? store : guarded(store, choice.name());
    }

    private MarkStore guarded(MarkStore store, String strategy) {
        Map<String, MarkStore> others = new HashMap<>();
        for (DatabaseFactory database : stores.databases()) {
            try {
                if (!database.name().equals(strategy)) {
                    others.put(database.name(), stores.toRead(database));
                }
            } catch (SettingException notUnique) {
                // No counter can have run in a database whose store does not open.
            }
        }
        return others.isEmpty() ? store : new MovedCounterGuard(store, others);
    }

    MarkStore named(String key, String typed) {
        String name = stores.choose(key, typed, StrategyChoice.CUSTOM);
        if (name.equals(StrategyChoice.CUSTOM)) {
            MarkStore own = beans.getBeanProvider(MarkStore.class).getIfUnique();
            if (own == null) {
                throw new SettingException(
                        key, typed, "there is no single MarkStore bean.", "Define one, or make one @Primary.");
            }
            return stores.own(Stores.keepOpen(beans, MarkStore.class, own));
        }
        try {
            return stores.get(name);
        } catch (SettingException e) {
            throw new SettingException(
                            key, typed, "that store fails to open as it would for a strategy: " + e.problem(), e.fix())
                    .because(e);
        }
    }
}
