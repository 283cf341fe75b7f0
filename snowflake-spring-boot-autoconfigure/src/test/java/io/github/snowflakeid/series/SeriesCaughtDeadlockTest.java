package io.github.snowflakeid.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.event.TransactionPhase;

/** A deadlock on MariaDB takes back the whole transaction, with the numbers that its code still holds. */
@Tag("full")
class SeriesCaughtDeadlockTest {

    private static Database server;

    @TempDir
    Path directory;

    @BeforeAll
    static void startServer() {
        server = Database.mariaDb();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void oneThatAListenerCatchesBeforeTheCommitForbidsIt() {
        check(
                (context, writer) -> context.publishEvent(new Shop.Event(TransactionPhase.BEFORE_COMMIT, writer)),
                (context, rival) -> rival.run());
    }

    @Test
    void oneThatIsCaughtAroundASavepointForbidsTheCommit() {
        check(
                (context, writer) -> writer.run(),
                (context, rival) -> context.getBean(Shop.Methods.class).nested(rival));
    }

    /** Two writers each take a number, write a letter in the other's scope if they can, and then store their own. */
    private void check(BiConsumer<ApplicationContext, Runnable> when, BiConsumer<ApplicationContext, Runnable> how) {
        server.sql().execute("DROP TABLE IF EXISTS snowflake_series, letter");
        server.sql().execute("CREATE TABLE letter (writer INT, number BIGINT)");
        Shop.onJdbc(directory, server.url()).run(context -> {
            Shop.Methods methods = context.getBean(Shop.Methods.class);
            NumberSeries series = context.getBean(NumberSeries.class);
            BiConsumer<Integer, Long> store = (writer, number) ->
                    context.getBean(JdbcTemplate.class).update("INSERT INTO letter VALUES (?, ?)", writer, number);
            IntConsumer write =
                    writer -> store.accept(writer, series.scope("w" + writer).next());
            Runnable oneEach = () -> methods.required(() -> List.of(0, 1).forEach(write::accept));
            CountDownLatch both = new CountDownLatch(2);

            oneEach.run();
            List<String> outcomes = Machine.together(
                    2,
                    writer -> Objects.toString(
                            catchThrowable(() -> methods.required(() -> when.accept(context, () -> {
                                long own = series.scope("w" + writer).next();
                                both.countDown();
                                Machine.unchecked(() -> both.await(30, TimeUnit.SECONDS));
                                try {
                                    how.accept(context, () -> write.accept(1 - writer));
                                } catch (RuntimeException deadlock) {
                                    // The application goes on, as if only that letter were lost.
                                }
                                store.accept(writer, own);
                            }))),
                            "committed"));
            oneEach.run();

            for (int writer : List.of(0, 1)) {
                assertThat(server.sql()
                                .queryForList(
                                        "SELECT number FROM letter WHERE writer = ? ORDER BY number",
                                        Long.class,
                                        writer))
                        .containsExactly(1L, 2L, 3L);
            }
            assertThat(outcomes).containsOnlyOnce("committed");
        });
    }
}
