package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.counter.IdCounters;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Meters that read the generator's state when they are scraped, so that issuing pays nothing for them. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@Conditional(OnMonitoredCondition.class)
@ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
class MetricsAutoConfiguration {

    @Bean
    MeterBinder snowflakeMeters(ListableBeanFactory beans) {
        return registry -> {
            new Monitored(beans)
                    .generators()
                    .forEach((name, generator) -> new Meters(registry, name, generator).register());
            Counters.beanNames(beans).forEach((name, bean) -> {
                if (bean.equals(Counters.NAMED.beanName(name))) {
                    new CounterMeters(registry, name, beans.getBean(IdCounters.class)).register();
                }
            });
        };
    }

    private record Meters(MeterRegistry registry, String tag, SnowflakeGenerator generator) {

        void register() {
            count("ids.issued", "IDs issued", GeneratorStatus::issued);
            count("clock.steps.back", "Steps back of the clock that a call saw", GeneratorStatus::clockStepsBack);
            count("store.failures", "Failed attempts to use the store of marks", GeneratorStatus::storeFailures);
            count("store.losses", "Times that the store was found to have lost writes", GeneratorStatus::storeLosses);
            count("worker.changes", "Changes of worker ID", GeneratorStatus::workerChanges);
            for (String cause : generator.status().refusals().keySet()) {
                count("refusals", "Calls refused", status -> status.refusals().getOrDefault(cause, 0L), "cause", cause);
            }
            time("lead", "How far the next ID is ahead of the clock", GeneratorStatus::lead);
            time("reservation.remaining", "Time left in the window", GeneratorStatus::reservationRemaining);
            time("layout.remaining", "Time until the layout runs out", GeneratorStatus::layoutRemaining);
        }

        private void count(String name, String description, ToDoubleFunction<GeneratorStatus> value, String... tags) {
            FunctionCounter.builder("snowflake." + name, generator, ids -> value.applyAsDouble(ids.status()))
                    .description(description)
                    .tag("generator", tag)
                    .tags(tags)
                    .register(registry);
        }

        private void time(String name, String description, Function<GeneratorStatus, Duration> value) {
            TimeGauge.builder("snowflake." + name, generator, TimeUnit.MILLISECONDS, ids ->
                            (double) value.apply(ids.status()).toMillis())
                    .description(description)
                    .tag("generator", tag)
                    .register(registry);
        }
    }
}
