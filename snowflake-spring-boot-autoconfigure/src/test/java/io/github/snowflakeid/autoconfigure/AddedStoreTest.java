package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MapStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;

/** A store is one configuration and one properties record; the rest is derived from them. */
class AddedStoreTest {

    private final List<String> events = new ArrayList<>();
    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = Contexts.runner(directory)
                .withUserConfiguration(WithProperties.class)
                .withBean(MemoryFactory.class, events);
    }

    @Test
    void itIsOpenedOnceIfChosenAndClosedAfterTheGenerator() {
        runner.run(context -> assertThat(context).hasNotFailed());
        assertThat(events).isEmpty();

        runner.withPropertyValues("snowflake.strategy=Memory", "snowflake.max-worker-id=0")
                .run(context -> assertThat(
                                context.getBean(Stores.class).get("memory").read("default", "marks/0"))
                        .endsWith("held"));
        assertThat(events).hasSize(2).startsWith("open").last().asString().endsWith("released");
    }

    @Test
    void itsMapsBindByOurRules() {
        runner.withPropertyValues("snowflake.memory.banks.first.page-size=", "snowflake.memory.banks[first].label=a")
                .run(context -> assertThat(
                                context.getBean(MemoryProperties.class).banks())
                        .isEqualTo(Map.of("first", new Bank(4, "a"))));
    }

    @ParameterizedTest
    @CsvSource({
        "strategy=memry, memory",
        "memory.capacty=1, Did you mean snowflake.memory.capacity?",
        "memory.anything=1, use one of snowflake.memory.capacity",
        "memory.banks.first.size=1, snowflake.memory.banks.first.page-size"
    })
    void itsNameAndKeysAreKnown(String setting, String message) {
        runner.withPropertyValues("snowflake." + setting)
                .run(context -> assertFailure(context).contains(message));
    }

    @ConfigurationProperties("snowflake.memory")
    @Lazy
    record MemoryProperties(Integer capacity, Map<String, Bank> banks) implements OwnProperties {}

    record Bank(@DefaultValue("4") Integer pageSize, String label) {}

    @EnableConfigurationProperties(MemoryProperties.class)
    static class WithProperties {}

    record MemoryFactory(List<String> events) implements StoreFactory {

        @Override
        public String name() {
            return "memory";
        }

        @Override
        public MarkStore open() {
            events.add("open");
            return new MapStore() {
                @Override
                public void close() {
                    events.add(read("default", "marks/0"));
                }
            };
        }
    }
}
