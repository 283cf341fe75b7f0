package io.github.snowflakeid.autoconfigure.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.MapStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** The application has a generator of its own, so only its counters are monitored. */
class CounterMonitoringTest {

    private volatile boolean down;

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    SnowflakeAutoConfiguration.class, MetricsAutoConfiguration.class, EndpointAutoConfiguration.class))
            .withBean(IdGenerator.class, () -> () -> 1L)
            .withBean(MarkStore.class, () -> new MapStore() {
                @Override
                public boolean compareAndSet(String namespace, String key, String expected, String value) {
                    if (down) {
                        throw new IllegalStateException("The store is down.");
                    }
                    return super.compareAndSet(namespace, key, expected, value);
                }
            })
            .withPropertyValues(
                    "snowflake.counters.ticket.max-block=5", "management.endpoints.web.exposure.include=snowflake");

    @Test
    void healthAndMetersFollowAnOutage() {
        runner.run(context -> {
            MeterRegistry registry = meters(context);
            IdCounter tickets = context.getBean(IdCounter.class);
            tickets.next();
            assertThat(health(context)).isEqualTo("UP");
            assertThat(meter(registry, "issued")).isEqualTo(1);
            assertThat(meter(registry, "in.hand")).isBetween(4.0, 10.0);

            down = true;
            assertThatExceptionOfType(IdGenerationException.class).isThrownBy(() -> {
                for (int i = 0; i < 20; i++) {
                    tickets.next();
                }
            });
            assertThat(health(context)).isEqualTo("DOWN");
            assertThat(meter(registry, "refusals")).isEqualTo(1);
            assertThat(meter(registry, "store.failures")).isPositive();
            assertThat(meter(registry, "store.losses")).isZero();

            down = false;
            await().until(() -> health(context).equals("UP"));
        });
    }

    @Test
    void theEndpointListsTheBeansAndABoundedNumberOfTenants() {
        runner.run(context -> {
            for (int i = 0; i < 102; i++) {
                context.getBean(IdCounters.class).builder("tenant " + i).build();
            }
            context.getBean(IdCounter.class).next();

            Map<String, Object> state = context.getBean(SnowflakeEndpoint.class).state();

            assertThat(state)
                    .containsEntry("countersOmitted", 3)
                    .extractingByKey("counters", MAP)
                    .hasSize(100)
                    .extractingByKey("ticket", MAP)
                    .containsEntry("issued", 1L);
        });
    }

    @Test
    void aMeterLooksAtNoOtherCounterAndHealthLooksAtEachOnce() {
        runner.run(context -> {
            // A counter's state includes its present period, so each look reads its clock.
            List<Thread> looks = new CopyOnWriteArrayList<>();
            context.getBean(IdCounters.class)
                    .builder("tenant")
                    .clock(() -> {
                        looks.add(Thread.currentThread());
                        return Instant.now();
                    })
                    .build();
            looks.clear();

            assertThat(meter(meters(context), "in.hand")).isPositive();
            assertThat(looks).doesNotContain(Thread.currentThread());

            assertThat(health(context)).isEqualTo("UP");
            assertThat(looks).containsOnlyOnce(Thread.currentThread());
        });
    }

    private static MeterRegistry meters(ApplicationContext context) {
        MeterRegistry registry = new SimpleMeterRegistry();
        context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));
        return registry;
    }

    private static String health(ApplicationContext context) {
        return new Monitored(context).health((code, details) -> code);
    }

    private static double meter(MeterRegistry registry, String name) {
        return registry.get("snowflake.counter." + name)
                .tag("counter", "ticket")
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }
}
