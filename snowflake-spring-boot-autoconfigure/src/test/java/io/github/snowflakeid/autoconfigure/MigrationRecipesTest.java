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
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.Tag;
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

    /** Leaf's znodes are made here, and Hutool issues IDs of the same layout in its place. */
    @Test
    @Tag("full")
    void besideLeaf() throws Exception {
        try (ZooKeeperServer server = new ZooKeeperServer();
                CuratorFramework leaf = server.connect()) {
            int early = registerWithLeaf(leaf, "first:8080");
            withRecipe(Contexts.runner(directory), "Beside Leaf")
                    .withPropertyValues(
                            "leaf.snowflake.zk.address=" + server.address(server.port()), "snowflake.namespace=shop")
                    .run(context -> {
                        IdGenerator ours = context.getBean(IdGenerator.class);
                        int late = registerWithLeaf(leaf, "second:8080");
                        IdGenerator[] all = {ours, new Snowflake(early, 0)::nextId, new Snowflake(late, 0)::nextId};

                        assertThat(new int[] {early, late}).containsExactly(0, 1);
                        assertThat(Contexts.nextParts(context).workerId()).isGreaterThanOrEqualTo(512);
                        Ids.assertRisingAndDistinct(Machine.together(3, i -> Ids.take(all[i], 100_000)));
                        assertThat(leaf.getChildren().forPath("/snowflake/shop"))
                                .containsExactly("forever");
                        assertThat(leaf.getChildren().forPath("/snowflake-ids/shop"))
                                .contains("layout");
                    });
        }
    }

    private static int registerWithLeaf(CuratorFramework leaf, String address) throws Exception {
        String path = leaf.create()
                .creatingParentsIfNeeded()
                .withMode(CreateMode.PERSISTENT_SEQUENTIAL)
                .forPath("/snowflake/shop/forever/" + address + "-");
        return Integer.parseInt(path.substring(path.lastIndexOf('-') + 1));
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
        return withRecipe(Contexts.runner(directory).withBean(MarkStore.class, MapStore::new), heading);
    }

    private static ApplicationContextRunner withRecipe(ApplicationContextRunner runner, String heading) {
        return runner.withBean(SnowflakeGeneratorCustomizer.class, () -> builder -> {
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
