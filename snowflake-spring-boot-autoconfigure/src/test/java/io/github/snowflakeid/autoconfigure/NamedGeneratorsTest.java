package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.SystemEnvironmentPropertySource;

@ExtendWith(OutputCaptureExtension.class)
class NamedGeneratorsTest {

    private static final String SHORT = "snowflake.generators.short.";

    private ApplicationContextRunner bare;
    private ApplicationContextRunner runner;

    record Client(
            IdGenerator ids,
            IdLayout layout,
            @Qualifier("short") SnowflakeGenerator shortIds,
            @Qualifier("short") IdLayout shortLayout) {}

    @BeforeEach
    void setUp(@TempDir Path directory) {
        bare = Contexts.runner(directory);
        runner = bare.withPropertyValues(SHORT + "layout.preset=javascript").withBean(Client.class);
    }

    @Test
    void aQualifierGetsTheNamedOneAndNoQualifierTheDefault() {
        runner.withPropertyValues("snowflake.worker-id=7", "snowflake.layout.preset=discord")
                .run(context -> {
                    Client client = context.getBean(Client.class);

                    assertThat(client.layout()).isEqualTo(IdLayout.DISCORD).isSameAs(context.getBean(IdLayout.class));
                    assertThat(client.ids()).isSameAs(context.getBean(IdGenerator.class));
                    assertThat(client.shortLayout())
                            .isEqualTo(IdLayout.JAVASCRIPT)
                            .isEqualTo(client.shortIds().layout());
                    assertThat(Ids.workerOf(client.shortIds())).isEqualTo(7);
                });
    }

    @Test
    void environmentVariablesDefineOne() {
        Map<String, Object> variables = Map.of("SNOWFLAKE_GENERATORS_SHORT_LAYOUT_PRESET", "javascript");
        bare.withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .withBean(Client.class)
                .run(context ->
                        assertThat(context.getBean(Client.class).shortLayout()).isEqualTo(IdLayout.JAVASCRIPT));
    }

    @Test
    void itSharesTheStoreButNotTheNamespaceOrThePoolAndIsReleasedAtShutdown() {
        MapStore store = new MapStore();
        runner.withBean(MarkStore.class, () -> store)
                .withPropertyValues(
                        "snowflake.namespace=shop", "snowflake.min-worker-id=1023", SHORT + "max-worker-id=0")
                .run(context -> assertThat(store.read("shop.short", "marks/0")).endsWith("held"));

        assertThat(store.read("shop", "marks/1023")).endsWith("released");
        assertThat(store.read("shop.short", "marks/0")).endsWith("released");
    }

    @ParameterizedTest
    @CsvSource({"1ms, , true", "10s, , false", "1ms, 10s, false", "10s, 1ms, true"})
    void theClocksLimitsAreInheritedUnlessSet(String shared, String own, boolean refuses) {
        ScriptedClock clock = new ScriptedClock();
        runner.withBean(
                        SnowflakeGeneratorCustomizer.class,
                        () -> builder -> builder.clock(clock).layout(IdLayout.TWITTER))
                .withPropertyValues(
                        "snowflake.clock.max-rollback=" + shared,
                        SHORT + "clock.max-rollback=" + Objects.toString(own, ""),
                        SHORT + "worker-id= 3 ")
                .run(context -> {
                    SnowflakeGenerator ids = context.getBean(Client.class).shortIds();
                    assertThat(Ids.workerOf(ids)).isEqualTo(3);
                    assertThat(ids.layout()).isEqualTo(IdLayout.JAVASCRIPT);
                    clock.move(-5_000);
                    assertThat(ids.status().refusal().isPresent()).isEqualTo(refuses);
                });
    }

    @Test
    void anEntryWithNoSettingsHasTheDefaultsAndAnEmptyGroupHasNoEntry() {
        bare.withPropertyValues("snowflake.generators.short=")
                .withBean(Client.class)
                .run(context ->
                        assertThat(context.getBean(Client.class).shortLayout()).isEqualTo(IdLayout.TWITTER));
        bare.withPropertyValues("snowflake.generators=")
                .run(context -> assertThat(context).hasSingleBean(IdGenerator.class));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "worker-id=100                     | snowflake.generators.short cannot start. snowflake.worker-id is '100'",
                "datacenter-id=1                   | snowflake.generators.short cannot start. snowflake.datacenter-id is '1'",
                "generators.short.layout.epoch=x   | snowflake.generators.short cannot start. snowflake.layout.epoch",
                "generators.short.worker-id=x      | snowflake.generators.short.worker-id is 'x'",
                "generators.short.layout.prest=x   | Did you mean snowflake.generators.short.layout.preset?",
                "generators.short.strategy=etcd    | is not a setting",
                "generators.default.worker-id=1    | 'default' is not a valid name"
            })
    void aBadSettingStopsStartUpEvenWithLazyBeans(String setting, String message) {
        bare.withPropertyValues(SHORT + "layout.preset=javascript", "snowflake." + setting)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertFailure(context).contains(message));
    }

    @Test
    void aKeyTakesTheGeneratorThatItNames() {
        runner.withBean("own", IdGenerator.class, () -> () -> 42L).run(context -> {
            KeySources sources = context.getBean(KeySources.class);

            assertThat(sources.of(key("own")).get()).isEqualTo(42L);
            assertThat(sources.of(key("")).get()).isEqualTo(42L);
            assertThat((Long) sources.of(key("short")).get()).isBetween(43L, 1L << 53);
        });
    }

    @Test
    void anUnknownOrAmbiguousGeneratorStopsStartUp() {
        using(runner, "shrot")
                .run(context -> assertFailure(context).contains("Order.id", "'shrot'", "short, snowflakeIdGenerator"));

        ApplicationContextRunner two =
                bare.withBean("a", IdGenerator.class, () -> () -> 1L).withBean("b", IdGenerator.class, () -> () -> 2L);
        using(two, "").run(context -> assertFailure(context).contains("Order.id", "a, b", "@Primary"));
        using(two, "b").run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void theLayoutBeanFollowsTheApplicationsOwnGenerator() {
        bare.withBean(
                        "snowflakeIdGenerator",
                        SnowflakeGenerator.class,
                        () -> SnowflakeGenerator.builder()
                                .workerId(1)
                                .layout(IdLayout.DISCORD)
                                .build())
                .run(context -> assertThat(context.getBean(IdLayout.class)).isEqualTo(IdLayout.DISCORD));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGeneratorThatIsBuiltFromTheLayoutBeanStartsAndAChangeIsWarnedOf(boolean layoutFirst, CapturedOutput output) {
        (layoutFirst ? bare.withBean(LayoutUser.class) : bare)
                .withUserConfiguration(FromTheLayoutBean.class)
                .run(context -> assertThat(context.getBean(IdLayout.class)).isEqualTo(IdLayout.TWITTER));

        assertThat(output).contains("the IdLayout bean misreads its IDs");
    }

    record LayoutUser(IdLayout layout) {}

    static class FromTheLayoutBean {
        @Bean
        SnowflakeGenerator own(IdLayout layout) {
            return SnowflakeGenerator.builder()
                    .layout(layout)
                    .datacenterId(1)
                    .workerId(1)
                    .build();
        }
    }

    /** As a persistence layer does, it asks for the key's source before the generators exist. */
    private static ApplicationContextRunner using(ApplicationContextRunner runner, String generator) {
        return runner.withBean(Layer.class, generator);
    }

    static class Layer {
        Layer(String generator) {
            this.generator = generator;
        }

        private final String generator;

        @Autowired
        void start(KeySources sources) {
            assertThat(sources.of(key(generator))).isNotNull();
        }
    }

    private static KeyType key(String generator) {
        return new KeyType("Order.id", generator, null);
    }
}
