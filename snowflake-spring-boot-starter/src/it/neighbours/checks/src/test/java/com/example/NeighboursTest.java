package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.FatJar;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each application calls a loopback server of its own through the neighbour, and then issues an ID. */
class NeighboursTest {

    @AutoClose
    private static final Etcd etcd = Etcd.start();

    private static final String ETCD = "-Dsnowflake.etcd.endpoints=" + etcd.endpoints();

    @ParameterizedTest
    @ValueSource(strings = {"fabric8-vertx4", "fabric8-vertx5", "old-grpc", "webflux-lettuce"})
    void aNeighbourWorksWhenEtcdIsUnused(String neighbour) {
        assertThat(FatJar.run(neighbour, 0, "-Dsnowflake.strategy=local"))
                .containsSubsequence("strategy local", "answered pong", "issued ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fabric8-vertx4", "fabric8-vertx5", "webflux-lettuce"})
    void aNeighbourAndEtcdWorkTogether(String neighbour) {
        assertThat(FatJar.run(neighbour, 0, ETCD)).containsSubsequence("strategy etcd", "answered pong", "issued ");
    }

    /** Boot 4 imports gRPC's BOM, as the failure below advises. */
    @Test
    @EnabledIfSystemProperty(named = "boot.generation", matches = "4")
    void etcdWorksOnAnOldGrpcWhoseJarsAllHaveOneVersion() {
        assertThat(FatJar.run("old-grpc", 0, ETCD)).containsSubsequence("strategy etcd", "answered pong", "issued ");
    }

    /** Boot 3 lets the versions mix. A start-up that retried would outlast the limit of the run. */
    @Test
    @EnabledIfSystemProperty(named = "boot.generation", matches = "3")
    void etcdBesideMixedGrpcJarsFailsAtOnceAndNamesTheClash() {
        assertThat(FatJar.run("old-grpc", 1, ETCD, "-Dsnowflake.acquire-timeout=10m"))
                .containsSubsequence("APPLICATION FAILED TO START", "do not fit together", "io.grpc:grpc-bom");
    }
}
