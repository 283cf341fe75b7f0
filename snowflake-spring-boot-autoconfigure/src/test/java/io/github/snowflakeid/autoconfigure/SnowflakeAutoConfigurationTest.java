package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.SimpleApplicationEventMulticaster;

@ExtendWith(OutputCaptureExtension.class)
class SnowflakeAutoConfigurationTest {

    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = Contexts.runner(directory);
    }

    @Test
    void withNoSettingsAndNoDatabaseATestRunsLocallyAndOneLineSaysSo(CapturedOutput output) {
        runner.run(context -> {
            assertThat(context)
                    .hasBean("snowflakeIdGenerator")
                    .getBean(IdLayout.class)
                    .isEqualTo(IdLayout.TWITTER);
            assertThat(output.getOut())
                    .containsOnlyOnce(
                            "strategy local, worker ID " + nextParts(context).workerId() + "; layout: epoch 2010")
                    .contains("runs out 2080-07-10")
                    .containsOnlyOnce("a deployment needs")
                    .doesNotContain("WARN");
        });
    }

    @Test
    void anExplicitStrategyWinsAndOtherKeysAreIgnored(CapturedOutput output) {
        runner.withBean(WorkerIdStrategy.class, () -> WorkerIdStrategy.fixed(1))
                .withPropertyValues(
                        "snowflake.strategy=hostname",
                        "snowflake.min-worker-id=9",
                        "snowflake.max-worker-id=9",
                        "snowflake.worker-id=${UNSET}",
                        "snowflake.etcd.endpoints=not valid",
                        "snowflake.etcd.lease-ttl=soon")
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(9));
        assertThat(output).doesNotContain("odds");
    }

    @Test
    void aWorkerIdMeansStaticAndADatacenterSplitsTheLayoutBean() {
        runner.withPropertyValues("snowflake.worker-id=7", "snowflake.datacenter-id=3")
                .run(context -> assertThat(nextParts(context))
                        .extracting(IdParts::datacenterId, IdParts::workerId)
                        .containsExactly(3, 7));
    }

    @Test
    @Tag("server")
    void endpointsMeanEtcdAndClosingReleasesTheWorker() {
        try (Etcd etcd = Etcd.start()) {
            runner.withPropertyValues("snowflake.etcd.endpoints=" + etcd.endpoints(), "spring.application.name=shop")
                    .run(context -> assertThat(etcd.keys("/snowflake/default/owners/"
                                    + nextParts(context).workerId()))
                            .singleElement()
                            .matches(owner -> owner.getValue().toString().endsWith("application=shop")));
            assertThat(etcd.keys("/snowflake/default/owners/")).isEmpty();
        }
    }

    @Test
    void aStrategyBeanBeatsImpliedStrategies() {
        runner.withBean(WorkerIdStrategy.class, () -> WorkerIdStrategy.fixed(42))
                .withPropertyValues("snowflake.worker-id=7")
                .run(context -> assertThat(nextParts(context).workerId()).isEqualTo(42));
    }

    @Test
    void aStoreBeanIsAStrategyAndOutlivesTheGenerator() {
        AtomicReference<String> whenClosed = new AtomicReference<>();
        MapStore store = new MapStore() {
            @Override
            public void close() {
                whenClosed.set(read("default", "marks/0"));
            }
        };
        runner.withBean(MarkStore.class, () -> store)
                .withPropertyValues("snowflake.max-worker-id=0")
                .run(context -> assertThat(store.read("default", "marks/0")).endsWith("held"));
        assertThat(whenClosed.get()).endsWith("released");
    }

    @Test
    void backsOffForTheUsersBeans() {
        runner.withBean(IdGenerator.class, () -> () -> 5L)
                .withPropertyValues("snowflake.strategy=etcd")
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).nextId()).isEqualTo(5));
        runner.withBean(IdLayout.class, () -> IdLayout.JAVASCRIPT)
                .run(context ->
                        assertThat(context.getBean(IdGenerator.class).nextId()).isLessThan(1L << 53));
    }

    @Test
    void canBeSwitchedOff() {
        runner.withPropertyValues("snowflake.enabled=false")
                .run(context ->
                        assertThat(context).doesNotHaveBean(IdGenerator.class).doesNotHaveBean(IdLayout.class));
    }

    @Test
    void aCustomizerSetsTheClockButAClockBeanDoesNot() {
        ScriptedClock clock = new ScriptedClock();
        runner.withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> builder.clock(clock))
                .run(context -> assertThat(nextParts(context).timestamp()).isEqualTo(clock.instant()));
        runner.withBean(Clock.class, () -> clock.withZone(ZoneOffset.UTC))
                .run(context -> assertThat(nextParts(context).timestamp())
                        .isAfter(clock.instant().plusSeconds(60)));
    }

    @Test
    void aCustomizerThatChangesTheLayoutIsWarnedOf(CapturedOutput output) {
        runner.withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> builder.layout(IdLayout.DISCORD))
                .run(context -> assertThat(output).contains("Define an IdLayout bean"));
    }

    @Test
    void withoutJetcdOnlyEtcdFails() {
        ApplicationContextRunner bare =
                runner.withClassLoader(new FilteredClassLoader(name -> name.matches("io[./]etcd.*")));
        bare.run(context -> assertThat(context).hasSingleBean(IdGenerator.class));
        bare.withPropertyValues("snowflake.etcd.endpoints=127.0.0.1:" + Machine.freePort())
                .run(context -> assertFailure(context).contains("io.etcd:jetcd-core"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "worker-id=1024                    | snowflake.worker-id is '1024'",
                "worker-id=seven                   | snowflake.worker-id is 'seven'",
                "strategy=static                   | snowflake.worker-id is not set",
                "strategy=etcd                     | snowflake.etcd.endpoints is not set",
                "strategy=chubby                   | snowflake.strategy is 'chubby'",
                "strategy=dice                     | Use one of static, hostname, local, etcd, jdbc",
                "layout.preset=x                   | Use one of twitter, discord, instagram, sonyflake, javascript.",
                "worker-id=1 etcd.endpoints=a      | are both set",
                "layout.sequence-bits=13           | add up to 64 bits",
                "layout.epoch=2999-01-01           | snowflake.layout.epoch (2999-01-01",
                "layout.preset=tiktok              | snowflake.layout.preset is 'tiktok'",
                "min-worker-id=5 max-worker-id=4   | snowflake.min-worker-id is '5'",
                "clock.max-wait=-1s                | snowflake.clock.max-wait is '-1s'",
                "clock.max-wait=long               | snowflake.clock.max-wait is 'long'",
                "hostname=${NO_SUCH}               | snowflake.hostname",
                "state-directory=${NO_SUCH}        | unresolved placeholder",
                "strategy=jdbc jdbc.table-name=${T} | snowflake.jdbc.table-name has an unresolved placeholder",
                "public-id.keys=${NO_SUCH}         | snowflake.public-id.keys has an unresolved placeholder",
                "counters.a.format=${NO}{number}   | snowflake.counters.a.format has an unresolved placeholder",
                "strategy=etcd etcd.prefix=/${NO}  | unresolved placeholder",
                "hostname=x.snowflakecomputing.com | snowflake.hostname"
            })
    void badSettingsStopEvenALazyStartUp(String settings, String message) {
        runner.withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues(Stream.of(settings.split(" "))
                        .map(key -> "snowflake." + key)
                        .toArray(String[]::new))
                .run(context -> assertFailure(context).contains(message));
    }

    @Test
    void closesLastEvenWithLazyBeans() {
        List<Long> ids = new ArrayList<>();
        runner.withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withBean(UndeclaredUser.class, () -> new UndeclaredUser(ids), bean -> bean.setLazyInit(false))
                .run(context -> context.getBean(UndeclaredUser.class).generator = context.getBean(IdGenerator.class));
        assertThat(ids).hasSize(1);
    }

    @Test
    void servesFromPostConstructUntilPreDestroyAndThenCloses() {
        List<Long> ids = new ArrayList<>();
        AtomicReference<IdGenerator> generator = new AtomicReference<>();
        runner.withBean(LifecycleUser.class, ids).run(context -> generator.set(context.getBean(IdGenerator.class)));

        assertThat(ids).hasSize(3).isSorted();
        assertThatThrownBy(generator.get()::nextId).hasMessageContaining("closed");
    }

    @Test
    void closesLastEvenIfEventsAreDeliveredLater() {
        SimpleApplicationEventMulticaster events = new SimpleApplicationEventMulticaster();
        events.setTaskExecutor(tooLate -> {});
        List<Long> ids = new ArrayList<>();

        runner.withBean("applicationEventMulticaster", ApplicationEventMulticaster.class, () -> events)
                .withBean(UndeclaredUser.class, ids)
                .run(context -> context.getBean(UndeclaredUser.class).generator = context.getBean(IdGenerator.class));

        assertThat(ids).hasSize(1);
    }

    static class UndeclaredUser {

        private final List<Long> ids;
        IdGenerator generator;

        UndeclaredUser(List<Long> ids) {
            this.ids = ids;
        }

        @PreDestroy
        void use() {
            ids.add(generator.nextId());
        }
    }

    static class LifecycleUser implements SmartLifecycle {

        private final List<Long> ids;

        @Autowired
        IdGenerator generator;

        LifecycleUser(List<Long> ids) {
            this.ids = ids;
        }

        @PostConstruct
        @PreDestroy
        void use() {
            ids.add(generator.nextId());
        }

        @Override
        public void start() {}

        /** The last phase to stop, long after a web server has drained. */
        @Override
        public int getPhase() {
            return Integer.MIN_VALUE;
        }

        @Override
        public void stop() {
            use();
        }

        @Override
        public boolean isRunning() {
            return true;
        }
    }
}
