package io.github.snowflakeid.autoconfigure.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeGeneratorCustomizer;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class ActuatorTest {

    private final ScriptedClock clock = new ScriptedClock();
    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = Contexts.runner(directory)
                .withConfiguration(AutoConfigurations.of(
                        Boot3HealthAutoConfiguration.class,
                        MetricsAutoConfiguration.class,
                        EndpointAutoConfiguration.class))
                .withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> builder.clock(clock));
    }

    @Test
    @Tag("server")
    void healthIsUpThroughAnOutageAndDownOnceTheWindowEnds() {
        try (Etcd etcd = Etcd.cluster(1)) {
            assertReportsAnOutage(
                    runner.withPropertyValues(
                            "snowflake.etcd.endpoints=" + etcd.endpoints(), "snowflake.etcd.lease-ttl=2"),
                    etcd::killAll,
                    etcd::startAll);
        }
    }

    @Test
    @Tag("server")
    void aDatabaseOutageIsReportedTheSameWay() {
        try (Database postgres = Database.postgres()) {
            assertReportsAnOutage(
                    runner.withBean(DataSource.class, () -> new DriverManagerDataSource(postgres.url()))
                            .withPropertyValues("snowflake.strategy=jdbc", "snowflake.jdbc.initialize-schema=always"),
                    postgres::crash,
                    postgres::start);
        }
    }

    private void assertReportsAnOutage(ApplicationContextRunner configured, Runnable stop, Runnable start) {
        configured.run(context -> {
            MeterRegistry meters = meters(context);
            assertThat(health(context).getDetails())
                    .containsEntry("store", "ok")
                    .containsKey("workerId");
            assertThat(meters.get("snowflake.reservation.remaining").timeGauge().value(TimeUnit.SECONDS))
                    .isBetween(299.0, 301.0);

            stop.run();
            await().atMost(Duration.ofSeconds(40))
                    .until(() -> health(context).getDetails().get("store").equals("failing"));
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(meters.get("snowflake.store.failures").functionCounter().count())
                    .isPositive();

            clock.move(301_000);
            assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
            assertThat(health(context).getDetails()).containsKeys("refusal", "storeFailure");

            start.run();
            await().atMost(Duration.ofSeconds(40))
                    .until(() -> health(context).getStatus().equals(Status.UP));
            assertThat(meters.get("snowflake.ids.issued").functionCounter().count())
                    .isZero();
        });
    }

    @Test
    void healthAndMetersFollowTheClock() {
        runner.run(context -> {
            IdGenerator ids = context.getBean(IdGenerator.class);
            MeterRegistry meters = meters(context);
            ids.nextIds(41);
            clock.move(-2_000);
            ids.nextId();
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(meters.get("snowflake.lead").timeGauge().value(TimeUnit.SECONDS))
                    .isEqualTo(2);

            clock.move(-60_000);
            assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
            assertThatThrownBy(ids::nextId).isInstanceOf(ClockMovedBackwardsException.class);

            assertThat(meters.get("snowflake.ids.issued").functionCounter().count())
                    .isEqualTo(42);
            assertThat(meters.get("snowflake.clock.steps.back")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(meters.get("snowflake.refusals")
                            .tag("cause", "clock_moved_backwards")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
            assertThat(meters.get("snowflake.worker.changes").functionCounter().count())
                    .isZero();
            assertThat(meters.get("snowflake.layout.remaining").timeGauge().value(TimeUnit.DAYS))
                    .isBetween(54 * 365.0, 55 * 365.0);
            mendTheClock();
        });
    }

    @Test
    void theEndpointExistsOnlyOnceExposedAndDecodes() {
        runner.run(context -> assertThat(context).doesNotHaveBean(SnowflakeEndpoint.class));
        runner.withPropertyValues("management.endpoints.web.exposure.include=snowflake", "snowflake.worker-id=7")
                .run(context -> {
                    SnowflakeEndpoint endpoint = context.getBean(SnowflakeEndpoint.class);
                    assertThat(endpoint.state()).containsEntry("workerId", 7).containsEntry("issued", 0L);
                    assertThat(endpoint.decode("1541815603606036480"))
                            .containsEntry("timestamp", "2022-06-28T16:07:40.105Z")
                            .containsEntry("workerId", 378);
                    assertThat(endpoint.decode("0AXS-751X-00W7C")).containsEntry("id", "393826547217232108");
                    assertThat(endpoint.decode("0000000000010")).containsEntry("id", "32");
                    assertThatThrownBy(() -> endpoint.decode("-1")).isInstanceOf(InvalidEndpointRequestException.class);
                });
    }

    @Test
    void theWorkersEndpointExistsOnlyOnceExposedAndAnswersWhileTheStoreHangs() {
        runner.run(context -> assertThat(context).doesNotHaveBean(WorkersEndpoint.class));
        CountDownLatch asked = new CountDownLatch(1);
        AtomicBoolean hanging = new AtomicBoolean();
        MarkStore store = new MapStore() {
            @Override
            public Map<String, String> readAll(String namespace) {
                Machine.unchecked(() -> !hanging.get() || asked.await(60, TimeUnit.SECONDS));
                return super.readAll(namespace);
            }
        };
        runner.withBean(MarkStore.class, () -> store)
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=snowflakeworkers",
                        "snowflake.max-worker-id=0",
                        "spring.application.name=shop")
                .run(context -> {
                    WorkersEndpoint endpoint = context.getBean(WorkersEndpoint.class);
                    assertThat(endpoint.workers().get("workers").toString())
                            .matches(
                                    ".*workerId=0, state=held, mark=2026-01-01T00:00:30Z, holder=host=.* application=shop.*");

                    hanging.set(true);
                    assertThat(endpoint.workers())
                            .containsEntry("store", "failing")
                            .extractingByKey("storeFailure")
                            .asString()
                            .contains("No answer");
                    asked.countDown();
                });
    }

    @Test
    void aLossCountsInAMeter() {
        MapStore store = new MapStore();
        runner.withBean(MarkStore.class, () -> store)
                .withPropertyValues("snowflake.max-worker-id=0")
                .run(context -> {
                    String mark = store.read("default", "marks/0");
                    store.compareAndSet("default", "marks/0", mark, mark.replaceFirst("until=\\d+", "until=1"));
                    await().until(() -> meters(context)
                                    .get("snowflake.store.losses")
                                    .functionCounter()
                                    .count()
                            == 1);
                });
    }

    @Test
    void aNamedGeneratorIsMonitoredToo() {
        runner.withPropertyValues(
                        "management.endpoints.web.exposure.include=*",
                        "snowflake.generators.short.layout.preset=javascript",
                        "snowflake.generators.short.clock.max-rollback=1")
                .run(context -> {
                    long id = context.getBean("snowflake.generators.short", IdGenerator.class)
                            .nextIds(3)[0];
                    SnowflakeEndpoint endpoint = context.getBean(SnowflakeEndpoint.class);

                    assertThat(issuedByGenerator(context)).isEqualTo(Map.of("default", 0.0, "short", 3.0));
                    assertThat(endpoint.decodeOf("short", "" + id))
                            .containsEntry("timestamp", clock.instant().toString());
                    assertThat(endpoint.decodeOf("other", "" + id)).isNull();
                    assertThat(endpoint.state().get("generators").toString()).containsPattern("short=.*issued=3");
                    assertThat(context.getBean(WorkersEndpoint.class).workersOf("short"))
                            .containsEntry("store", "none");

                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                    clock.move(-5_000);
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                    assertThat(health(context).getDetails()).doesNotContainKey("refusal");
                    assertThat(health(context).getDetails().get("generators").toString())
                            .contains("refusal");
                    mendTheClock();
                });
    }

    @Test
    void twoGeneratorBeansOfWhichNeitherIsPrimaryAreBothMonitored() {
        runner.withBean(
                        "a",
                        SnowflakeGenerator.class,
                        SnowflakeGenerator.builder().workerId(1)::build)
                .withBean(
                        "b",
                        SnowflakeGenerator.class,
                        SnowflakeGenerator.builder().workerId(2)::build)
                .run(context -> {
                    context.getBean("b", IdGenerator.class).nextId();

                    assertThat(issuedByGenerator(context)).isEqualTo(Map.of("a", 0.0, "b", 1.0));
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                });
    }

    private static Map<String, Double> issuedByGenerator(BeanFactory context) {
        return meters(context).get("snowflake.ids.issued").functionCounters().stream()
                .collect(Collectors.toMap(meter -> meter.getId().getTag("generator"), meter -> meter.count()));
    }

    @Test
    void eachPartIsOptional() {
        runner.withPropertyValues("management.health.snowflake.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("snowflakeHealthIndicator"));
        runner.withBean(IdGenerator.class, () -> () -> 1L)
                .run(context -> assertThat(context)
                        .hasNotFailed()
                        .doesNotHaveBean("snowflakeHealthIndicator")
                        .doesNotHaveBean("snowflakeMeters"));
    }

    /** Closing would wait five seconds for a clock that is behind. */
    private void mendTheClock() {
        clock.move(120_000);
    }

    private static Health health(BeanFactory context) {
        return context.getBean("snowflakeHealthIndicator", HealthIndicator.class)
                .health();
    }

    private static MeterRegistry meters(BeanFactory context) {
        MeterRegistry registry = new SimpleMeterRegistry();
        context.getBean(MeterBinder.class).bindTo(registry);
        return registry;
    }
}
