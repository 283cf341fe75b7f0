package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Defaults;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The counters that are beans.
 *
 * @param counters Counters by name, each injected with its name as a qualifier.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record CountersProperties(@DefaultValue Map<String, Counter> counters) implements OwnProperties {

    /** An entry with nothing under it has the defaults. */
    Counter get(String name) {
        return counters.getOrDefault(name, new Binder(List.of()).bindOrCreate("none", Counter.class));
    }

    /**
     * One counter.
     *
     * @param start Lowest number. Raising it skips ahead, and lowering it does nothing.
     * @param reset When the counter begins again at its start.
     * @param zone Time zone of resets and dates.
     * @param format Form of the counter's texts.
     * @param minBlock Fewest numbers that one reservation takes.
     * @param maxBlock Most numbers that one reservation takes.
     * @param store Shared store in which numbers are reserved. Defaults to the strategy's.
     * @param mustExist Whether to refuse a counter that its store has never seen.
     */
    record Counter(
            @DefaultValue("" + Defaults.COUNTER_START) Long start,
            @DefaultValue("never") IdCounters.Reset reset,
            @DefaultValue(Defaults.COUNTER_ZONE) String zone,
            @DefaultValue(Defaults.COUNTER_FORMAT) String format,
            @Nullable Long minBlock,
            @DefaultValue("" + Defaults.COUNTER_MAX_BLOCK) Long maxBlock,
            @Nullable String store,
            @DefaultValue("false") Boolean mustExist) {}
}
