package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.SettingException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Builds the counters of {@code snowflake.counters} from their settings. */
final class CounterFactory {

    static final String BEAN_NAME = "snowflakeCounterFactory";

    private final IdCounters counters;
    private final StoreChoice stores;

    CounterFactory(IdCounters counters, StoreChoice stores) {
        this.counters = counters;
        this.stores = stores;
    }

    IdCounter named(String name) {
        CountersProperties.Counter own =
                stores.beans().getBean(CountersProperties.class).get(name);
        String keys = "counters." + name + ".";
        IdCounters.Builder builder = counters.builder(name)
                .start(own.start())
                .reset(own.reset())
                .zone(TypedValues.zone(keys + "zone", own.zone()))
                .format(own.format())
                .maxBlock(own.maxBlock())
                .mustExist(own.mustExist())
                .acquireTimeout(stores.shared().acquireTimeout());
        if (own.minBlock() != null) {
            builder.minBlock(own.minBlock());
        }
        return builder.store(
                        own.store() == null
                                ? stores.ofStrategy("name a store in " + KnownKey.PREFIX + keys + "store")
                                : stores.named(keys + "store", own.store()))
                .build();
    }

    /** Finds the store of a counter, and refuses one in which its numbers would repeat. */
    record StoreChoice(SnowflakeProperties shared, Stores stores, ConfigurableListableBeanFactory beans) {

        /** The store of a counter that is built in code and given none. */
        MarkStore ofStrategy() {
            return ofStrategy("give the counter's builder a store");
        }

        MarkStore ofStrategy(String otherwise) {
            StrategyChoice choice = StrategyChoice.make(shared, null, stores, beans);
            if (!(choice.strategy() instanceof MarkStore store)) {
                throw new SettingException(
                        "A counter needs a shared store, and the strategy " + choice.name() + " has none.",
                        "Set snowflake.strategy to a shared store, such as jdbc, or " + otherwise + ".");
            }
            if (store.isForgetful()) {
                throw new SettingException(
                        "The store of the strategy " + choice.name() + " can forget, and a counter would then repeat.",
                        "To choose a durable store, or to accept that risk with " + choice.name() + ", " + otherwise
                                + ".");
            }
            return store;
        }

        MarkStore named(String key, String typed) {
            String name = stores.choose(key, typed, StrategyChoice.CUSTOM);
            if (name.equals(StrategyChoice.CUSTOM)) {
                MarkStore own = beans.getBeanProvider(MarkStore.class).getIfUnique();
                if (own == null) {
                    throw new SettingException(
                            key, typed, "there is no single MarkStore bean.", "Define one, or make one @Primary.");
                }
                return Stores.keepOpen(beans, MarkStore.class, own);
            }
            try {
                return stores.get(name);
            } catch (SettingException e) {
                throw new SettingException(
                                key,
                                typed,
                                "that store fails to open as it would for a strategy: " + e.problem(),
                                e.fix())
                        .because(e);
            }
        }
    }
}
