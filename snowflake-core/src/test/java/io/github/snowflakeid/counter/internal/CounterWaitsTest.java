package io.github.snowflakeid.counter.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.numbering.TextFormats;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Logs;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How long tenants wait, in scripted time on one thread. Each call to the store takes a millisecond. */
class CounterWaitsTest {

    private final Logs logs = new Logs();
    private final World world = new World();
    private final CounterRegistry registry = new CounterRegistry(world, new TextFormats());

    @AfterEach
    void close() {
        world.hangs = false;
        registry.close();
        logs.close();
    }

    @Test
    void aNewTenantIsRefusedAfterFiveSecondsOfAnOutageAndServedAfterIt() {
        build("known");
        world.down = true;

        assertThat(millisToRefuse("new", false, "cut off")).isBetween(5_000L, 5_100L);
        assertThat(millisToRefuse("new", true, "cut off")).isBetween(30_000L, 30_100L);

        world.down = false;
        assertThat(build("new").next()).isEqualTo(1);
    }

    @Test
    void aNewTenantIsRefusedAfterFiveSecondsIfTheStoreHangs() {
        build("known");
        world.hangs = true;

        assertThat(millisToRefuse("new", false, "None came in time")).isBetween(5_000L, 5_100L);
    }

    @Test
    void onlyTheFirstBuildWaitsForAStoreThatHasNeverAnswered() {
        world.down = true;

        assertThat(millisToRefuse("first", false, "cut off")).isBetween(30_000L, 30_100L);
        assertThat(millisToRefuse("second", false, "cut off")).isBetween(5_000L, 5_100L);
    }

    @Test
    void idleTenantsThatLostNothingDoNotProlongThePauseAndAreStillReviewed() {
        List<IdCounter> idle = tenants(20_000);
        Map<String, Map<String, String>> backup = world.backup();
        IdCounter recent = build("recent");
        world.entries = backup;
        long lostAt = awaitLoss();

        assertThat(build("new").next()).isEqualTo(1);
        assertThat(world.time - lostAt).isBetween(10_000L, 11_000L);
        assertThat(lastOf(recent, 11)).isEqualTo(11);
        assertThat(lastOf(idle.get(19_999), 11)).isEqualTo(11);
        assertThat(world.time - lostAt).isLessThan(12_000);

        Map<String, String> evicted = world.entries.get(settings("t19998").storeNamespace());
        evicted.remove("all");
        assertThat(world.await(() -> evicted.containsKey("all"), 60_000)).isTrue();
        assertThat(evicted.get("all")).contains("next=11 ");
    }

    /** The first entries to be reviewed look whole, as they do when other instances have already raised them. */
    @Test
    void thePauseLastsUntilEveryWriteThatMayBeLostIsReviewed() {
        build("t0");
        Map<String, Map<String, String>> backup = world.backup();
        List<IdCounter> idle = tenants(8_000);
        IntStream.range(0, 7_999)
                .mapToObj(i -> settings("t" + i).storeNamespace())
                .forEach(namespace -> backup.put(namespace, world.entries.get(namespace)));
        world.entries = backup;
        awaitLoss();

        assertThat(world.await(() -> world.lastGrace.endsWith(" closed"), 60_000))
                .isTrue();

        assertThat(world.readAll(settings("t7999").storeNamespace()).get("all")).contains("next=11 ");
        assertThat(lastOf(idle.get(7_999), 11)).isEqualTo(11);
    }

    private long awaitLoss() {
        assertThat(world.await(() -> registry.status().get("t0").storeLosses() > 0, 4_000))
                .isTrue();
        return world.time;
    }

    private long millisToRefuse(String name, boolean patient, String reason) {
        long start = world.time;
        assertThatThrownBy(() -> registry.awaitStart(add(name), 30_000, patient))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining(reason);
        return world.time - start;
    }

    private static long lastOf(IdCounter counter, int calls) {
        IntStream.range(1, calls).forEach(i -> counter.next());
        return counter.next();
    }

    private List<IdCounter> tenants(int count) {
        return IntStream.range(0, count).mapToObj(i -> build("t" + i)).toList();
    }

    private IdCounter build(String name) {
        IdCounter counter = registry.awaitStart(add(name), 30_000, false);
        world.held.add(counter);
        return counter;
    }

    private Counter add(String name) {
        return registry.add(settings(name), null, () -> world, 30_000);
    }

    private static CounterSettings settings(String name) {
        return new CounterSettings(
                "default",
                name,
                1,
                Reset.NEVER,
                ZoneOffset.UTC,
                "{number}",
                10,
                10,
                false,
                InstantSource.system(),
                Log.DEFAULT);
    }

    /** The store and the platform. The background jobs take a turn whenever the caller waits. */
    private static final class World implements Platform, MarkStore {

        final List<IdCounter> held = new ArrayList<>();
        final List<Job> jobs = new ArrayList<>();
        Map<String, Map<String, String>> entries = new HashMap<>();
        String lastGrace = "";
        long time;
        boolean down;
        boolean hangs;

        Map<String, Map<String, String>> backup() {
            Map<String, Map<String, String>> copy = new HashMap<>();
            entries.forEach((namespace, values) -> copy.put(namespace, new HashMap<>(values)));
            return copy;
        }

        @Override
        public Map<String, String> readAll(String namespace) {
            return Map.copyOf(call(namespace));
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            Map<String, String> values = call(namespace);
            if (!Objects.equals(values.get(key), expected)) {
                return false;
            }
            values.put(key, value);
            lastGrace = key.equals("grace") ? value : lastGrace;
            return true;
        }

        private Map<String, String> call(String namespace) {
            time++;
            if (down) {
                throw new IllegalStateException("cut off");
            }
            return entries.computeIfAbsent(namespace, name -> new HashMap<>());
        }

        @Override
        public Runnable start(String name, Job job) {
            jobs.add(job);
            return () -> {};
        }

        @Override
        public long uptimeMillis() {
            return time;
        }

        @Override
        public void park(long nanos) {
            time += 1 + nanos / 1_000_000;
            jobs.removeIf(job -> !hangs && job.runDue() == Job.DONE);
        }

        @Override
        public int random(int bound) {
            return 0;
        }
    }
}
