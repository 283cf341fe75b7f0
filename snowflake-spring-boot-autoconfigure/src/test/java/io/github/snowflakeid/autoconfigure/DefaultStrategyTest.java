package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class DefaultStrategyTest {

    private final String namespace = UUID.randomUUID().toString();

    @TempDir
    Path root;

    @Test
    @EnabledOnOs(OS.LINUX)
    void onlyTheDefaultMovesAside(CapturedOutput output) {
        runner("a", "web-1").run(first -> {
            int hash = nextParts(first).workerId();
            runner("b", "web-1")
                    .run(second -> assertThat(nextParts(second).workerId()).isNotEqualTo(hash));
            runner("c", "web-1")
                    .withPropertyValues("snowflake.strategy=hostname")
                    .run(explicit -> assertThat(nextParts(explicit).workerId()).isEqualTo(hash));
        });
        assertThat(output.getOut()).containsOnlyOnce("in place of").doesNotContain("unnoticed");
    }

    @Test
    void onLocalhostTheWarningNamesTheDrawAndDoesNotAdviseTheHash(CapturedOutput output) {
        runner("a", "localhost")
                .run(context -> assertThat(output.getOut())
                        .contains("drawn at random", "4% for 10 hosts")
                        .doesNotContain("snowflake.strategy=hostname"));
    }

    @Test
    void withNoSharedFolderTheWarningSaysSo(CapturedOutput output) {
        runner("a", "web-1")
                .withPropertyValues("snowflake.strategy=hostname")
                .run(context -> CollisionWarnings.warnOfDefault(
                        context.getBean(SnowflakeProperties.class),
                        IdLayout.TWITTER,
                        context.getEnvironment(),
                        "web-1",
                        root.resolve("absent")));
        assertThat(output.getOut()).contains("This host has no " + root.resolve("absent"), "goes unnoticed");
    }

    private ApplicationContextRunner runner(String directory, String hostname) {
        return Contexts.runner(root.resolve(directory))
                .withPropertyValues("snowflake.namespace=" + namespace, "snowflake.hostname=" + hostname);
    }
}
