package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static io.github.snowflakeid.testing.Contexts.nextParts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.autoconfigure.context.properties.ConfigurationPropertiesReportEndpointAutoConfiguration;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.env.RandomValuePropertySource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;

/** The starter beside the application's own beans, keys and libraries. */
@ExtendWith(OutputCaptureExtension.class)
class GuestTest {

    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = Contexts.runner(directory);
    }

    @Test
    void theApplicationMayHaveABeanOfTheGeneratorsName() {
        ApplicationContextRunner taken = runner.withBean("snowflakeIdGenerator", String.class, () -> "theirs");
        taken.withPropertyValues("snowflake.worker-id=7").run(context -> {
            assertThat(context.getBean("snowflakeIdGenerator")).isEqualTo("theirs");
            assertThat(nextParts(context).workerId()).isEqualTo(7);
        });
        taken.withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("snowflake.worker-id=1024")
                .run(context -> assertFailure(context).contains("snowflake.worker-id is '1024'"));
        runner.run(context ->
                assertThat(context.getBeanNamesForType(IdGenerator.class)).containsExactly("snowflakeIdGenerator"));
    }

    @Test
    void theApplicationsOwnPropertiesUnderOurPrefixBindAsBootBindsThem() {
        runner.withUserConfiguration(WithWarehouse.class)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "file",
                                Map.of(
                                        "snowflake.endpoint", "https://warehouse.example",
                                        "snowflake.namespace", " sales ",
                                        "snowflake.role", ""))))
                .run(context -> assertThat(context.getBean(Warehouse.class))
                        .isEqualTo(new Warehouse("https://warehouse.example", " sales ", "")));
    }

    @Test
    void configpropsShowsTheSettingsButNeverThePassword() {
        runner.withConfiguration(AutoConfigurations.of(ConfigurationPropertiesReportEndpointAutoConfiguration.class))
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=configprops",
                        "management.endpoint.configprops.show-values=always",
                        "snowflake.worker-id=7",
                        "snowflake.etcd.password=s3cret",
                        "snowflake.public-id.keys=s3cretAwQFBgcICQoLDA0Q==",
                        "snowflake.jdbc.initialize-schema=unreadable")
                .run(context -> assertThat(new ObjectMapper()
                                .writeValueAsString(context.getBean(ConfigurationPropertiesReportEndpoint.class)
                                        .configurationProperties()))
                        .contains("\"workerId\":7", "\"maxBorrow\":\"PT0.25S\"", "\"password\":\"******\"")
                        .doesNotContain("s3cret"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "${random.int(1,31)}           | pool of 30 the odds are 82% for 10 hosts and 100% for 38",
                "${NO_SUCH:${random.int[1024]}} | pool of 1024 the odds are 4% for 10 hosts",
                "${app.drawn}                  | pool of 100 ",
                "${app.node:${random.int(31)}} |",
                "7                             |"
            })
    void aRandomWorkerIdIsWarnedOfWithItsOdds(String typed, String odds, CapturedOutput output) {
        runner.withInitializer(context -> RandomValuePropertySource.addToEnvironment(context.getEnvironment()))
                .withPropertyValues("snowflake.worker-id=" + typed, "app.node=3", "app.drawn=${random.int(100)}")
                .run(context -> assertThat(context).hasNotFailed());
        if (odds == null) {
            assertThat(output).doesNotContain("odds");
        } else {
            assertThat(output).contains("snowflake.worker-id is drawn at random", odds);
        }
    }

    @Test
    void withEtcdUnusedNoClassOfItsLibrariesLoads(@TempDir Path directory) {
        String loaded = Machine.run(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-verbose:class",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                "--snowflake.state-directory=" + directory));

        assertThat(loaded).contains("io.github.snowflakeid.SnowflakeGenerator source");
        assertThat(loaded.lines().filter(line -> line.matches(".*] io\\.(etcd|grpc|netty|vertx)\\..*")))
                .isEmpty();
    }

    @ImportAutoConfiguration(SnowflakeAutoConfiguration.class)
    static class Application {
        public static void main(String[] arguments) {
            new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .run(arguments)
                    .close();
        }
    }

    @ConfigurationProperties("snowflake")
    record Warehouse(
            String endpoint,
            String namespace,
            @DefaultValue("public") String role) {}

    @EnableConfigurationProperties(Warehouse.class)
    static class WithWarehouse {}
}
