package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounters;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.ToDoubleFunction;

/** The meters of one configured counter. Those built in code have none, since each tenant would add a set of series. */
record CounterMeters(MeterRegistry registry, String tag, IdCounters counters) {

    void register() {
        count("issued", "Numbers issued", CounterStatus::issued);
        count("refusals", "Calls refused", CounterStatus::refusals);
        count("store.failures", "Failed attempts to use the store", CounterStatus::storeFailures);
        count("store.losses", "Times that the store was found to have lost a reservation", CounterStatus::storeLosses);
        Gauge.builder("snowflake.counter.in.hand", counters, reading(CounterStatus::inHand))
                .description("Numbers reserved and not yet issued")
                .tag("counter", tag)
                .register(registry);
    }

    private void count(String name, String description, ToDoubleFunction<CounterStatus> value) {
        FunctionCounter.builder("snowflake.counter." + name, counters, reading(value))
                .description(description)
                .tag("counter", tag)
                .register(registry);
    }

    /** A registry may be read before the counter is built. */
    private ToDoubleFunction<IdCounters> reading(ToDoubleFunction<CounterStatus> value) {
        return all -> {
            CounterStatus status = all.status().get(tag);
            return status == null ? 0 : value.applyAsDouble(status);
        };
    }
}
