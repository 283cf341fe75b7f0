package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.FatJar;
import io.github.snowflakeid.testing.KubernetesServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.SpringBootVersion;

class ApplicationsTest {

    @AutoClose
    private static final Etcd etcd = Etcd.start();

    private static final String ETCD = "-Dsnowflake.etcd.endpoints=" + etcd.endpoints();

    /** Each strategy, and the JVM options that choose it. */
    static Stream<Arguments> strategies() {
        return Stream.of(arguments("etcd", List.of(ETCD)), arguments("jdbc", List.of()));
    }

    /** The application was processed with no settings, so the strategy can only come from run time. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("strategies")
    void anApplicationProcessedAheadOfTimeChoosesItsStrategyWhenItStarts(String strategy, List<String> settings) {
        String[] options = Stream.concat(Stream.of("-Dspring.aot.enabled=true"), settings.stream())
                .toArray(String[]::new);

        assertThat(FatJar.run("jpa", 0, options))
                .containsSubsequence("AOT-processed", "strategy " + strategy)
                .containsPattern("health/snowflake 200 \\S*\"UP\"")
                .containsPattern("generator:default 200 .*\"value\":1.0")
                .containsPattern("generator:short 200 .*\"value\":1.0")
                .containsPattern("snowflake/short/[0-9]{1,16} 200 .*\"sequence\"")
                .containsSubsequence("first INV-0001", "saved INV-0002")
                .containsPattern("counter:invoice 200 .*\"value\":2.0")
                .contains("worker bits 10 and 6, generators apart: true")
                .containsPattern("(?m)^snowflake 200 ")
                .containsPattern("snowflake/[0-9]+ 200 .*\"sequence\"")
                .contains("snowflake/x 400");
    }

    @Test
    void aGeneratorThatWasNotThereAheadOfTimeStopsStartUp() {
        assertThat(FatJar.run("jpa", 1, "-Dspring.aot.enabled=true", "-Dsnowflake.generators.late.worker-id=1"))
                .contains("names [late, short], but the application was processed with [short]");
    }

    @Test
    void withNoStoreNoClassOfAStoreOrAnAdapterIsLoaded(@TempDir Path directory) throws IOException {
        Path log = directory.resolve("classes.log");

        assertThat(FatJar.run("minimal", 0, "-Dsnowflake.strategy=local", "-Xlog:class+load:file=" + log))
                .containsSubsequence("strategy local", "issued IdParts");
        assertThat(Files.readAllLines(log))
                .isNotEmpty()
                .noneMatch(line -> line.matches(
                        ".* io\\.github\\.snowflakeid\\.\\S*(Hibernate|DataJdbc|R2dbc|Mybatis|MongoKey)\\w* .*"))
                .filteredOn(line -> line.matches(".* io\\.(etcd|grpc|netty|vertx)\\..*") && !isProbedByBoot3(line))
                .isEmpty();
    }

    @Test
    void aJarWithNoDatabaseAndNoStrategyStops() {
        assertThat(FatJar.run("minimal", 1))
                .containsSubsequence("APPLICATION FAILED TO START", "no DataSource", "snowflake.strategy=local");
    }

    @Test
    void theStarterAloneIsEnoughForEtcd() {
        assertThat(FatJar.run("minimal", 0, ETCD)).containsSubsequence("strategy etcd", "issued IdParts");
    }

    @Test
    void theLeanFormIssuesIdsWithNoJarOfJetcd() throws IOException {
        assertThat(FatJar.run("lean", 0, "-Dsnowflake.worker-id=7"))
                .containsSubsequence("strategy static", "issued ", "workerId=7");
        try (JarFile jar = new JarFile(FatJar.of("lean").toFile())) {
            assertThat(jar.stream().map(entry -> entry.getName()))
                    .noneMatch(name -> name.matches("BOOT-INF/lib/(jetcd|grpc|vertx|netty|protobuf|guava).*"));
        }
    }

    @Test
    void theLeanFormIsEnoughForKubernetes() {
        try (KubernetesServer server = new KubernetesServer()) {
            String[] options =
                    Stream.of(server.springProperties()).map("-D"::concat).toArray(String[]::new);

            assertThat(FatJar.run("lean", 0, options)).containsSubsequence("strategy kubernetes", "issued IdParts");
        }
    }

    @Test
    void theLeanFormRefusesEtcdAtStartUpEvenWithLazyBeans() {
        assertThat(FatJar.run("lean", 1, ETCD, "-Dspring.main.lazy-initialization=true"))
                .containsSubsequence("APPLICATION FAILED TO START", "Add io.etcd:jetcd-core");
    }

    /** Boot 3's own conditions look up these few wherever Netty is on the class path. */
    private static boolean isProbedByBoot3(String line) {
        return SpringBootVersion.getVersion().startsWith("3.")
                && line.matches(".* io\\.netty\\.(util\\.NettyRuntime|buffer\\.\\w*ByteBufAllocator\\w*) .*");
    }
}
