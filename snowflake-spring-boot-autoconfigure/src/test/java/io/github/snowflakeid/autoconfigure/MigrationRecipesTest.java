package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ByteArrayResource;

/** Runs the settings exactly as docs/migrating.md prints them. */
class MigrationRecipesTest {

    @TempDir
    Path directory;

    @Test
    void hutool() {
        Snowflake old = new Snowflake(9, 3);
        assertContinues("Hutool", old::nextId, 3 * 32 + 9);
    }

    @Test
    void mybatisPlus() {
        DefaultIdentifierGenerator old = new DefaultIdentifierGenerator(9, 3);
        assertContinues("Hutool", () -> old.nextId(null), 3 * 32 + 9);
    }

    @Test
    void cosId() {
        assertContinues("CosId", new MillisecondSnowflakeId(105)::generate, 105);
    }

    @Test
    void baidu() {
        recipe("Baidu").run(context -> {
            IdLayout layout = context.getBean(IdLayout.class);
            assertThat(layout.decode(180363646902239241L))
                    .isEqualTo(new IdParts(Instant.parse("2017-01-19T04:15:46Z"), 0, 4, 9));
            assertThat(context.getBean(IdGenerator.class).nextId()).isGreaterThan(180363646902239241L);
        });
    }

    private void assertContinues(String heading, LongSupplier old, int oldWorker) {
        recipe(heading).run(context -> {
            IdGenerator ours = context.getBean(IdGenerator.class);
            Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            long existing = old.getAsLong();
            IdParts parts = context.getBean(IdLayout.class).decode(existing);

            assertThat(parts.workerId()).isEqualTo(oldWorker);
            assertThat(parts.timestamp()).isBetween(before.minusSeconds(1), Instant.now());
            assertThat(ours.nextId()).isGreaterThan(existing);
            assertThat(Contexts.nextParts(context).workerId()).isGreaterThan(oldWorker);
            Ids.assertRisingAndDistinct(Machine.together(2, i -> Ids.take(i == 0 ? ours : old::getAsLong, 100_000)));
        });
    }

    private ApplicationContextRunner recipe(String heading) {
        return Contexts.runner(directory)
                .withBean(MarkStore.class, MapStore::new)
                .withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> {
                    // Baidu's example layout ends in 2033, and this test should not.
                    if (heading.equals("Baidu")) {
                        builder.clock(new ScriptedClock());
                    }
                })
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(Machine.unchecked(() -> {
                            Matcher yaml = Pattern.compile("(?s)## " + heading + ".*?```yaml(.*?)```")
                                    .matcher(Files.readString(Path.of("../docs/migrating.md")));
                            assertThat(yaml.find()).isTrue();
                            return new YamlPropertySourceLoader()
                                    .load(
                                            "recipe",
                                            new ByteArrayResource(yaml.group(1).getBytes(StandardCharsets.UTF_8)))
                                    .get(0);
                        })));
    }
}
