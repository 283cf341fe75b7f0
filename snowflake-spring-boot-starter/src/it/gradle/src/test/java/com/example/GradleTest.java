package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GradleTest {

    @AutoClose
    private static final Etcd etcd = Etcd.start();

    private static final String ETCD = "--args=--snowflake.etcd.endpoints=" + etcd.endpoints();

    @Test
    void theStarterAloneIsEnoughForEtcd() {
        assertThat(gradle("minimal", ETCD)).containsSubsequence("vertx-core-5", "strategy etcd", "issued IdParts");
    }

    @Test
    void theLeanFormIssuesIdsWithNoJarOfJetcd() {
        assertThat(gradle("lean"))
                .containsSubsequence("class path: ", "strategy hostname", "issued IdParts")
                .doesNotContainPattern("class path: .*(jetcd|grpc|vertx|netty|protobuf|guava)");
    }

    @Test
    void fabric8KeepsItsOwnVertxAndEtcdWorksBesideIt() {
        assertThat(gradle("fabric8", ETCD))
                .containsSubsequence("vertx-core-4", "strategy etcd", "answered pong", "issued ");
    }

    private static String gradle(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "gradle", "--no-daemon", "-p", Path.of("").toAbsolutePath().toString()));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("org.gradle.project."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of(arguments));
        return Machine.run(command);
    }
}
