package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MapStore;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;

/** A store is one factory and one properties record, each with its line in a list; the rest is derived from them. */
class AddedStoreTest {

    private final Events events = new Events(new ArrayList<>());
    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory, @TempDir Path resources) throws IOException {
        Path lists = Files.createDirectories(resources.resolve("META-INF/spring"));
        Files.writeString(
                lists.resolveSibling("spring.factories"),
                StoreFactory.class.getName() + "=" + PaperFactory.class.getName());
        Files.writeString(lists.resolve(OwnProperties.class.getName() + ".imports"), PaperProperties.class.getName());
        runner = Contexts.runner(directory)
                .withClassLoader(new URLClassLoader(
                        new URL[] {resources.toUri().toURL()}, getClass().getClassLoader()))
                .withBean(Events.class, () -> events);
    }

    @Test
    void itIsOpenedOnceIfChosenAndClosedAfterTheGenerator() {
        runner.run(context -> assertThat(context).hasNotFailed());
        assertThat(events.all()).isEmpty();

        runner.withPropertyValues("snowflake.strategy=Paper", "snowflake.max-worker-id=0")
                .run(context -> assertThat(
                                context.getBean(Stores.class).get("paper").read("default", "marks/0"))
                        .endsWith("held"));
        assertThat(events.all()).hasSize(2).startsWith("open").last().asString().endsWith("released");
    }

    @Test
    void itsMapsBindByOurRules() {
        runner.withPropertyValues("snowflake.paper.banks.first.page-size=", "snowflake.paper.banks[first].label=a")
                .run(context -> assertThat(
                                TypedValues.of(context, PaperProperties.class).banks())
                        .isEqualTo(Map.of("first", new Bank(4, "a"))));
    }

    @ParameterizedTest
    @CsvSource({
        "strategy=papr, paper",
        "paper.capacty=1, Did you mean snowflake.paper.capacity?",
        "paper.anything=1, use one of snowflake.paper.capacity",
        "paper.banks.first.size=1, snowflake.paper.banks.first.page-size"
    })
    void itsNameAndKeysAreKnown(String setting, String message) {
        runner.withPropertyValues("snowflake." + setting)
                .run(context -> assertFailure(context).contains(message));
    }

    @ConfigurationProperties("snowflake.paper")
    @Lazy
    record PaperProperties(Integer capacity, Map<String, Bank> banks) implements OwnProperties {}

    record Bank(@DefaultValue("4") Integer pageSize, String label) {}

    record Events(List<String> all) {}

    record PaperFactory(ConfigurableListableBeanFactory beans) implements StoreFactory {

        @Override
        public String name() {
            return "paper";
        }

        @Override
        public MarkStore open() {
            List<String> events = beans.getBean(Events.class).all();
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
