package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.counter.CounterStatus;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Looks at a counter only when it is asked for, so that reading one costs the same among many tenants. */
final class StatusView extends AbstractMap<String, CounterStatus> {

    private final Map<String, Counter> counters;

    StatusView(Map<String, Counter> counters) {
        this.counters = counters;
    }

    @Override
    public @Nullable CounterStatus get(Object name) {
        Counter counter = counters.get(name);
        return counter == null ? null : counter.status();
    }

    @Override
    public int size() {
        return counters.size();
    }

    @Override
    public Set<Entry<String, CounterStatus>> entrySet() {
        Map<String, CounterStatus> all = new TreeMap<>();
        counters.forEach((name, counter) -> all.put(name, counter.status()));
        return Collections.unmodifiableMap(all).entrySet();
    }
}
