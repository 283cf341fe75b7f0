package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import org.springframework.beans.factory.BeanFactory;

/** Builds the counters of {@code snowflake.counters} from their settings. */
final class CounterFactory {

    static final String BEAN_NAME = "snowflakeCounterFactory";

    private final IdCounters counters;
    private final CounterStores stores;
    private final SnowflakeProperties shared;
    private final CountersProperties declared;

    CounterFactory(IdCounters counters, CounterStores stores, BeanFactory beans) {
        this.counters = counters;
        this.stores = stores;
        shared = TypedValues.of(beans, SnowflakeProperties.class);
        declared = TypedValues.of(beans, CountersProperties.class);
    }

    IdCounter named(String name) {
        CountersProperties.Counter own = declared.get(name);
        String keys = "counters." + name + ".";
        IdCounters.Builder builder = counters.builder(name)
                .start(own.start())
                .reset(own.reset())
                .zone(TypedValues.zone(keys + "zone", own.zone()))
                .format(own.format())
                .maxBlock(own.maxBlock())
                .mustExist(own.mustExist())
                .acquireTimeout(shared.acquireTimeout());
        if (own.minBlock() != null) {
            builder.minBlock(own.minBlock());
        }
        if (Launch.isTraining()) {
            return new Untrained();
        }
        return builder.store(
                        own.store() == null
                                ? stores.ofStrategy("name a store in " + KnownKey.PREFIX + keys + "store")
                                : stores.named(keys + "store", own.store()))
                .build();
    }

    /** A training run reaches no store, so it has no number to give. */
    private record Untrained() implements IdCounter {

        @Override
        public long next() {
            throw new IdGenerationException(
                    "A run with spring.context.exit=onRefresh reaches no store, so a counter has no numbers.",
                    "Take numbers only once the application has started.",
                    null);
        }

        @Override
        public String nextText() {
            return Long.toString(next());
        }
    }
}
