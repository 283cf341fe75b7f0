package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.R2dbcKeyCallback;
import io.github.snowflakeid.persistence.internal.ReactiveMongoKeyCallback;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import reactor.core.publisher.Mono;

/** The reactive adapters wait for an ID on a thread that is meant for it. */
class EventLoopTest {

    @RegisterExtension
    static final PostgresDatabase postgres = new PostgresDatabase("CREATE TABLE note (id BIGINT PRIMARY KEY)");

    @TempDir
    Path marks;

    record Note(@Id @SnowflakeId Long id, @SnowflakeId String reference) {}

    record Plain(@Id Long id) {}

    /** BlockHound needs a flag and cannot be removed again, so it gets a JVM of its own. */
    @Test
    void noEventLoopWaitsWhileTheStoreIsDown() {
        try (MongoServer mongo = MongoServer.orContainer()) {
            String output = Machine.run(
                    List.of(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:+AllowRedefinitionToAddDeleteMethods",
                            "-XX:+IgnoreUnrecognizedVMOptions",
                            "-XX:+EnableDynamicAgentLoading",
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            WatchedApplication.class.getName(),
                            marks.toString(),
                            postgres.r2dbcUrl(),
                            mongo.uri()),
                    Duration.ofMinutes(3));

            assertThat(output.lines().filter(line -> line.startsWith("store ")))
                    .containsExactly(
                            "store up /handler: an ID, not blocked",
                            "store up /r2dbc: an ID, not blocked",
                            "store up /mongo: an ID, not blocked",
                            "store down /handler: WorkerUnavailableException, not blocked",
                            "store down /r2dbc: WorkerUnavailableException, not blocked",
                            "store down /mongo: WorkerUnavailableException, not blocked",
                            "store down /careless: WorkerUnavailableException, blocked");
        }
    }

    @Test
    void theThreadChangesOnlyWhenThereIsSomethingToFill() {
        KeySources sources = key -> () -> key.format() == null ? (Object) 1L : "1";
        R2dbcKeyCallback r2dbc = new R2dbcKeyCallback(sources);
        ReactiveMongoKeyCallback mongo = new ReactiveMongoKeyCallback(sources);
        String here = Thread.currentThread().getName();

        for (Function<Object, Publisher<Object>> callback : List.<Function<Object, Publisher<Object>>>of(
                entity -> r2dbc.onBeforeConvert(entity, SqlIdentifier.unquoted("note")),
                entity -> mongo.onBeforeConvert(entity, "note"))) {
            assertThat(threadAfter(callback.apply(new Note(null, "set")))).containsIgnoringCase("boundedElastic");
            assertThat(threadAfter(callback.apply(new Note(5L, "set")))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Note(5L, null)))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Plain(null)))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Document("note", new Note(null, null)))))
                    .isEqualTo(here);
        }
    }

    private static String threadAfter(Publisher<Object> callback) {
        return Mono.from(callback)
                .map(entity -> Thread.currentThread().getName())
                .block(Duration.ofSeconds(60));
    }
}
