package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

class UnusedFeaturesTest {

    @Test
    void anApplicationWithAWorkerIdLoadsNoStoreCounterOrSeries(@TempDir Path directory) {
        String output = Machine.run(Machine.java(
                "-verbose:class",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                "--snowflake.worker-id=1",
                "--snowflake.state-directory=" + directory));

        List<String> loaded = Pattern.compile("io\\.github\\.snowflakeid\\.(\\S+) source: file:")
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(loaded)
                .contains("internal.issue.Issuer")
                .noneMatch(name -> name.matches("(worker|autoconfigure\\.store|internal\\.shared)\\..*"))
                .noneMatch(name -> name.matches("(counter|series)\\.internal\\..*"))
                .noneMatch(name -> name.matches(".*\\.(Series|Counters|Generators|Jdbc)(Properties|Configuration)"));
    }

    @ImportAutoConfiguration(SnowflakeAutoConfiguration.class)
    static class Application {
        public static void main(String[] args) {
            new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .run(args)
                    .getBean(IdGenerator.class)
                    .nextId();
        }
    }
}
