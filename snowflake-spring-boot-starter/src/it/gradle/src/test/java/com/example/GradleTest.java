package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GradleTest {

    private static String output;

    /** One build runs all the applications, because Gradle is slow to start. */
    @BeforeAll
    static void build() throws Exception {
        List<String> command = new ArrayList<>(List.of("gradle", "--no-daemon", "--console=plain"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("org.gradle."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        try (Etcd etcd = Etcd.start()) {
            String withEtcd = "--args=--snowflake.etcd.endpoints=" + etcd.endpoints();
            command.addAll(List.of("lean", "minimal", withEtcd, "fabric8", withEtcd));
            Path log = Path.of("gradle.log").toAbsolutePath();
            Process gradle = Machine.start(command, log);
            try {
                gradle.waitFor(10, TimeUnit.MINUTES);
            } finally {
                Machine.kill(gradle);
            }
            output = Files.readString(log);
        }
        assertThat(output).contains("BUILD SUCCESSFUL");
    }

    @Test
    void theStarterAloneIsEnoughForEtcd() {
        assertThat(outputOf("minimal")).containsSubsequence("vertx-core-5", "strategy etcd", "issued IdParts");
    }

    @Test
    void theLeanFormIssuesIdsWithNoJarOfJetcd() {
        assertThat(outputOf("lean"))
                .containsSubsequence("class path: ", "strategy local", "issued IdParts")
                .doesNotContainPattern("class path: .*(jetcd|grpc|vertx|netty|protobuf|guava)");
    }

    @Test
    void fabric8KeepsItsOwnVertxAndEtcdWorksBesideIt() {
        assertThat(outputOf("fabric8"))
                .containsSubsequence("vertx-core-4", "strategy etcd", "answered pong", "issued ");
    }

    private static String outputOf(String task) {
        return output.split("> Task :" + task + "\\R")[1].split("> Task ")[0];
    }
}
