package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class FailureReportTest {

    @TempDir
    Path directory;

    private CapturedOutput output;

    @BeforeEach
    void capture(CapturedOutput captured) {
        output = captured;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "worker-id=5000           | snowflake.worker-id is '5000'         | from 0 to 1023",
                "enabled=maybe            | snowflake.enabled is 'maybe'          | true or false",
                "layout.epoch=1704067200  | snowflake.layout.epoch is '1704067200' | 1704067200000",
                "layout.epoch=2999-01-01  | snowflake.layout.epoch (2999-01-01    | an epoch in the past",
                "worker.id=1              | snowflake.worker.id                   | snowflake.worker-id"
            })
    void aBadSetting(String setting, String description, String action) {
        assertReport(description, action, setting);
    }

    @Test
    void anUnreachableEtcd() {
        String endpoint = "127.0.0.1:" + Machine.freePort();
        assertReport(
                endpoint + " (snowflake.etcd.endpoints)",
                "etcd is running",
                "etcd.endpoints=" + endpoint,
                "acquire-timeout=4");
    }

    @Test
    @Tag("server")
    void aFullPoolAndAnotherLayout() {
        try (Etcd etcd = Etcd.start();
                MarkStore store = etcd.store();
                SnowflakeGenerator holder = SnowflakeGenerator.builder()
                        .strategy(store)
                        .maxWorkerId(0)
                        .build()) {
            String endpoints = "etcd.endpoints=" + etcd.endpoints();
            assertThat(Ids.workerOf(holder)).isZero();
            assertReport(
                    "snowflake.max-worker-id (0)", "Widen the pool", endpoints, "max-worker-id=0", "acquire-timeout=1");
            assertReport("snowflake.layout gives", "snowflake.layout.*", endpoints, "layout.preset=discord");
        }
    }

    @Test
    void aMarkFarAhead() {
        SnowflakeGenerator.builder()
                .workerId(1)
                .stateDirectory(directory)
                .clock(InstantSource.offset(InstantSource.system(), Duration.ofDays(1)))
                .build();
        assertReport("snowflake.clock.max-rollback (10000 ms)", "remove " + directory, "worker-id=1");
    }

    private void assertReport(String description, String action, String... settings) {
        int from = output.length();
        SpringApplicationBuilder application = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .lazyInitialization(true)
                .properties("snowflake.state-directory=" + directory, "spring.main.banner-mode=off")
                .properties(Stream.of(settings).map(key -> "snowflake." + key).toArray(String[]::new));

        assertThatThrownBy(application::run).isInstanceOf(RuntimeException.class);
        assertThat(output.toString().substring(from))
                .containsSubsequence("APPLICATION FAILED TO START", "Description:", description, "Action:", action);
    }

    @ImportAutoConfiguration(SnowflakeAutoConfiguration.class)
    static class Application {}
}
