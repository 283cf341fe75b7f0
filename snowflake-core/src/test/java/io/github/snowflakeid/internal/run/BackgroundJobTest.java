package io.github.snowflakeid.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.run.Platform.Job;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

class BackgroundJobTest {

    private static final InheritableThreadLocal<String> TENANT = new InheritableThreadLocal<>();

    @Test
    void generatorsAndCountersServeAgainAfterAFullHeap(@TempDir Path directory) {
        String output = Machine.run(Machine.java(
                "-Xmx32m",
                "-verbose:class",
                "-cp",
                System.getProperty("java.class.path"),
                FullHeap.class.getName(),
                directory.toString()));

        // Whether the first comparison of records meets the full heap is chance, so it must come before.
        assertThat(output)
                .containsSubsequence("java.lang.runtime.ObjectMethods", "filling", "served: file, store, counter");
    }

    @Test
    void workGoesOnAfterAnErrorWhichIsLoggedOnce() {
        AtomicInteger turns = new AtomicInteger();
        try (Logs logs = new Logs()) {
            BackgroundJob job = job(() -> {
                if (turns.incrementAndGet() < 4) {
                    throw new StackOverflowError("deep");
                }
                return Job.DONE;
            });
            job.wake();

            await().until(() -> turns.get() == 4);
            assertThat(logs.errors()).singleElement().asString().contains("StackOverflowError", "deep");
        }
    }

    @Test
    void aBrokenClassAsksForARestartOnceThoughOtherTurnsSucceed() {
        AtomicInteger turns = new AtomicInteger();
        try (Logs logs = new Logs()) {
            job(() -> {
                        if (turns.incrementAndGet() % 2 == 1) {
                            throw new NoClassDefFoundError("Broken");
                        }
                        return turns.get() == 6 ? Job.DONE : 0;
                    })
                    .wake();

            await().until(() -> turns.get() == 6);
            assertThat(logs.errors()).singleElement().asString().contains("Broken", "and restart");
        }
    }

    @Test
    void aWakeUpIsNotLostToAClientThatParks() {
        AtomicInteger turns = new AtomicInteger();
        CompletableFuture<BackgroundJob> self = new CompletableFuture<>();
        self.complete(job(() -> {
            if (turns.incrementAndGet() > 2) {
                return Job.DONE;
            }
            self.join().wake();
            LockSupport.parkNanos(1_000_000);
            return Job.IDLE;
        }));
        self.join().wake();

        await().untilAsserted(() -> assertThat(turns).hasValue(3));
    }

    @Test
    void aCounterDoesNotFollowTheTenantWhoBuiltIt() {
        DataSource shared = database();
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return TENANT.get();
            }
        };
        routing.setTargetDataSources(Map.of("a", database(), "b", database()));
        routing.setDefaultTargetDataSource(shared);
        routing.afterPropertiesSet();

        List<String> issued = new ArrayList<>();
        for (String firstAfterARestart : List.of("a", "b")) {
            TENANT.set(firstAfterARestart);
            try (IdCounters counters = new IdCounters(new JdbcMarkStore(routing, "marks", true))) {
                issued.add(counters.builder("ticket")
                        .format("T-{number:4}")
                        .build()
                        .nextText());
            } finally {
                TENANT.remove();
            }
        }

        assertThat(issued).containsExactly("T-0001", "T-0002");
        assertThat(new JdbcTemplate(shared).queryForObject("select count(*) from marks", Long.class))
                .isPositive();
    }

    @Test
    void aThreadPinsNoClassLoaderOfItsStarter() throws Exception {
        BackgroundJob job = job(() -> Job.IDLE);
        WeakReference<ClassLoader> loader = wakeFromAnotherLoader(job);

        await().until(() -> {
            System.gc();
            return loader.get() == null;
        });
        assertThat(job.finish(() -> {}, 10_000)).isTrue();
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> wakeFromAnotherLoader(BackgroundJob job) throws Exception {
        URL tests = Caller.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {tests}, null)) {
            var caller = (Consumer<Runnable>)
                    loader.loadClass(Caller.class.getName()).getConstructor().newInstance();
            Thread request = new Thread(() -> caller.accept(job::wake));
            request.setContextClassLoader(loader);
            request.start();
            request.join(10_000);
            return new WeakReference<>(loader);
        }
    }

    private static BackgroundJob job(Job work) {
        return new BackgroundJob(Platform.JVM, Log.DEFAULT, "test", work);
    }

    private static DataSource database() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    /** Puts a frame of another class loader on the stack. */
    public static final class Caller implements Consumer<Runnable> {
        @Override
        public void accept(Runnable action) {
            action.run();
        }
    }

    /** Keeps the heap full for 3 s while each kind of job has work to do. */
    static final class FullHeap {

        static volatile Object[] ballast;

        public static void main(String[] arguments) {
            MarkStore store = new MapStore();
            SnowflakeGenerator file = SnowflakeGenerator.builder()
                    .workerId(1)
                    .stateDirectory(Path.of(arguments[0]))
                    .build();
            SnowflakeGenerator shared = SnowflakeGenerator.builder()
                    .strategy(store)
                    .reserveAhead(Duration.ofMillis(500))
                    .build();
            IdCounter counter = new IdCounters(store).builder("a").maxBlock(10).build();
            Runnable[] calls = {file::nextId, shared::nextId, counter::next};
            for (Runnable call : calls) {
                call.run();
            }

            System.out.println("filling");
            for (long start = System.nanoTime(); System.nanoTime() - start < 3_000_000_000L; ) {
                fill();
                for (Runnable call : calls) {
                    try {
                        call.run();
                    } catch (Throwable expected) {
                        // Nothing can be promised while the heap is full.
                    }
                }
            }
            ballast = null;

            await().atMost(Duration.ofSeconds(30))
                    .until(() -> file.status().refusal().isEmpty()
                            && shared.status().refusal().isEmpty());
            await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> {
                file.nextIds(1_000_000);
                shared.nextId();
                for (int i = 0; i < 100; i++) {
                    counter.next();
                }
                return true;
            });
            System.out.println("served: file, store, counter");
        }

        private static void fill() {
            for (int size = 1 << 16; size > 0; size /= 4) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller arrays fill what is left.
                }
            }
        }
    }
}
