package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real process with no strategy may do depends on how it was started. */
@Tag("full")
class LaunchIT {

    private static final String BUILD = System.getProperty("java.class.path");

    private static String image;

    @BeforeAll
    static void buildImage(@TempDir Path directory) throws IOException {
        image = Deployment.asImage(BUILD, directory);
    }

    @Test
    void withNoDatabaseADeploymentStopsWithAShortReport() throws Exception {
        try (Deployment deployment = new Deployment(Deployment.java(image), List.of())) {
            String log = deployment.finish(1);
            assertThat(log).contains("APPLICATION FAILED TO START").doesNotContain("\tat ");
            assertThat(log.substring(log.indexOf("Description:")))
                    .contains("no DataSource or MongoDB", "snowflake.worker-id=", "snowflake.strategy=local")
                    .hasSizeLessThan(600);
        }
    }

    @Test
    void withNoDatabaseItStartsFromTheBuildsOwnFolder() throws Exception {
        try (Deployment development = new Deployment(Deployment.java(BUILD), List.of())) {
            assertThat(development.finish(0))
                    .contains("strategy local", DeployedApplication.READY)
                    .containsOnlyOnce("a deployment needs");
        }
    }

    /** Nothing answers at either port. The silent one keeps any connection in its backlog, where the test finds it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--spring.datasource.url=jdbc:postgresql://SILENT/ids --snowflake.series.invoice.start=1",
                "--snowflake.etcd.endpoints=CLOSED,SILENT",
                ""
            })
    void aTrainingRunReachesNoStore(String settings) throws Exception {
        List<String> java = Deployment.java(image);
        java.add("-Dspring.context.exit=onRefresh");
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String arguments = ("--snowflake.counters.ticket.start=1 " + settings)
                    .replace("SILENT", "127.0.0.1:" + silent.getLocalPort())
                    .replace("CLOSED", "127.0.0.1:" + Machine.freePort());
            try (Deployment training = new Deployment(java, List.of(arguments.split(" ", 0)))) {
                assertThat(training.finish(0)).doesNotContain(DeployedApplication.READY, "WARN", "ERROR");
            }
            silent.setSoTimeout(1);
            assertThatThrownBy(silent::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }
}
