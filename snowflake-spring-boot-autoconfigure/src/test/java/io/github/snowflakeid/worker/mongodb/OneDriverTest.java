package io.github.snowflakeid.worker.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MongoServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applications whose class path really lacks one of the drivers. */
class OneDriverTest {

    @TempDir
    Path directory;

    static final class Application {
        public static void main(String[] arguments) {
            Contexts.runner(Path.of(arguments[0]))
                    .withConfiguration(Contexts.boots(arguments[1].split(" ")))
                    .withPropertyValues(Arrays.copyOfRange(arguments, 2, arguments.length))
                    .run(Contexts::nextParts);
            System.exit(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "mongodb-driver-sync, MongoReactiveAutoConfiguration",
        "mongodb-driver-sync, MongoReactiveAutoConfiguration MongoReactiveDataAutoConfiguration"
                + " DataMongoReactiveAutoConfiguration",
        "mongodb-driver-reactivestreams|reactor-core|reactive-streams|spring-data-mongodb|spring-data-r2dbc,"
                + " MongoAutoConfiguration"
    })
    @Tag("full")
    void anApplicationClaimsAndReleases(String absent, String configurations) {
        try (MongoServer server = MongoServer.orContainer()) {
            List<String> command = Machine.java(
                    "-cp",
                    classPathWithout(absent),
                    Application.class.getName(),
                    directory.toString(),
                    configurations,
                    "snowflake.strategy=mongodb",
                    "snowflake.max-worker-id=0");
            command.addAll(List.of(server.springProperties()));
            Machine.run(command);

            assertThat(server.store().read("default", "marks/0")).endsWith("released");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "mongodb-driver-sync, ReactiveMongoStore, com.mongodb.reactivestreams.client",
        "mongodb-driver-reactivestreams|reactor-core|reactive-streams, BlockingMongoStore, com.mongodb.client"
    })
    void aFactoryCompiles(String absent, String factory, String driver) throws Exception {
        Path source = Files.writeString(
                directory.resolve("Use.java"),
                "class Use { Object store(%s.MongoDatabase database) { return %s.%s.of(database, \"ids\"); } }"
                        .formatted(driver, getClass().getPackageName(), factory));

        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classPathWithout(absent), source.toString()))
                .isZero();
    }

    private static String classPathWithout(String artifacts) {
        String all = System.getProperty("java.class.path");
        String rest = Arrays.stream(all.split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches("(" + artifacts + ")-\\d.*"))
                .collect(Collectors.joining(File.pathSeparator));
        assertThat(rest).isNotEqualTo(all);
        return rest;
    }
}
