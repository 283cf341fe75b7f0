package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.ZoneId;

/** Builds the counters of {@code snowflake.counters} from their settings. */
final class CounterFactory {

    static final String BEAN_NAME = "snowflakeCounterFactory";

    private final IdCounters counters;
    private final CounterStores stores;

    CounterFactory(IdCounters counters, CounterStores stores) {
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
                .zone(zone(keys + "zone", own.zone()))
                .format(own.format())
                .maxBlock(own.maxBlock())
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

    private static ZoneId zone(String key, String typed) {
        try {
            return ZoneId.of(typed);
        } catch (DateTimeException e) {
            throw new SettingException(key, typed, "not a time zone.", "Use a name such as UTC or Asia/Shanghai.");
        }
    }
}
