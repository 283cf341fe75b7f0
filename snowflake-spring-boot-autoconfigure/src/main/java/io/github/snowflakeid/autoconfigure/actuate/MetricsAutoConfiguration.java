package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.counter.CounterStatus;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.series.internal.Series;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Meters that read the state of generators, counters and series only when they are scraped. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@Conditional(Monitored.OnAnyBean.class)
@ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
class MetricsAutoConfiguration {

    @Bean
    MeterBinder snowflakeMeters(ListableBeanFactory beans) {
        return registry -> {
            Monitored monitored = new Monitored(beans);
            monitored.generators().forEach((name, generator) -> register(registry, name, generator));
            monitored.series().forEach((name, series) -> register(registry, name, series));
            Counters.beanNames(beans).forEach((name, bean) -> {
                if (bean.equals(Counters.NAMED.beanName(name))) {
                    register(registry, name, beans.getBean(IdCounters.class));
                }
            });
        };
    }

    private static void register(MeterRegistry registry, String name, SnowflakeGenerator generator) {
        Meters<SnowflakeGenerator, GeneratorStatus> meters =
                new Meters<>(registry, Tags.of("generator", name), generator, ids -> Optional.of(ids.status()));
        meters.count("ids.issued", "IDs issued", GeneratorStatus::issued);
        meters.count("clock.steps.back", "Steps back of the clock that a call saw", GeneratorStatus::clockStepsBack);
        meters.count("store.failures", "Failed attempts to use the store of marks", GeneratorStatus::storeFailures);
        meters.count(
                "store.losses", "Times that the store was found to have lost writes", GeneratorStatus::storeLosses);
        meters.count("worker.changes", "Changes of worker ID", GeneratorStatus::workerChanges);
        for (String cause : generator.status().refusals().keySet()) {
            meters.count(
                    "refusals", "Calls refused", status -> status.refusals().getOrDefault(cause, 0L), "cause", cause);
        }
        meters.time("lead", "How far the next ID is ahead of the clock", GeneratorStatus::lead);
        meters.time("reservation.remaining", "Time left in the window", GeneratorStatus::reservationRemaining);
        meters.time("layout.remaining", "Time until the layout runs out", GeneratorStatus::layoutRemaining);
    }

    /** Only a configured counter has meters. With those built in code, each tenant would add a set of meters. */
    private static void register(MeterRegistry registry, String name, IdCounters counters) {
        Meters<IdCounters, CounterStatus> meters = new Meters<>(
                registry,
                Tags.of("counter", name),
                counters,
                all -> Optional.ofNullable(all.status().get(name)));
        meters.count("counter.issued", "Numbers issued", CounterStatus::issued);
        meters.count("counter.refusals", "Calls refused", CounterStatus::refusals);
        meters.count("counter.store.failures", "Failed attempts to use the store", CounterStatus::storeFailures);
        meters.count(
                "counter.store.losses",
                "Times that the store was found to have lost a reservation",
                CounterStatus::storeLosses);
        meters.gauge("counter.in.hand", "Numbers reserved and not yet issued", CounterStatus::inHand);
    }

    /** All scopes of a series count together, since a tag for the scope would add meters with each tenant. */
    private static void register(MeterRegistry registry, String name, Series series) {
        FunctionCounter.builder("snowflake.series.issued", series, each ->
                        (double) each.meters().issued())
                .description("Numbers whose transactions committed")
                .tag("series", name)
                .register(registry);
        FunctionTimer.builder(
                        "snowflake.series.wait",
                        series,
                        each -> each.meters().waits(),
                        each -> (double) each.meters().waitNanos(),
                        TimeUnit.NANOSECONDS)
                .description("Time that calls took to lock the series' row")
                .tag("series", name)
                .register(registry);
    }

    /** Registers meters that read a status from their owner. Micrometer holds the owner weakly, so it must be a bean. */
    private record Meters<O, S>(MeterRegistry registry, Tags tags, O owner, Function<O, Optional<S>> status) {

        void count(String name, String description, ToDoubleFunction<S> value, String... moreTags) {
            FunctionCounter.builder("snowflake." + name, owner, reading(status, value))
                    .description(description)
                    .tags(tags.and(moreTags))
                    .register(registry);
        }

        void gauge(String name, String description, ToDoubleFunction<S> value) {
            Gauge.builder("snowflake." + name, owner, reading(status, value))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        void time(String name, String description, Function<S, Duration> value) {
            ToDoubleFunction<S> millis = now -> (double) value.apply(now).toMillis();
            TimeGauge.builder("snowflake." + name, owner, TimeUnit.MILLISECONDS, reading(status, millis))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        /** A registry may be read before a counter is built and has a status. */
        private static <O, S> ToDoubleFunction<O> reading(Function<O, Optional<S>> status, ToDoubleFunction<S> value) {
            return owner -> status.apply(owner).map(value::applyAsDouble).orElse(0.0);
        }
    }
}
