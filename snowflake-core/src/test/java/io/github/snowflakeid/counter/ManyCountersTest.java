package io.github.snowflakeid.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.ScriptedClock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a counter costs, and what it suffers, beside many others. */
class ManyCountersTest {

    private static final int MANY = 10_000;

    private final ScriptedClock clock = new ScriptedClock();
    private final Map<String, AtomicLong> calls = new ConcurrentHashMap<>();
    private final MapStore store = new MapStore() {
        @Override
        public Map<String, String> readAll(String namespace) {
            // The namespaces of single counters start with "counter", and that of the witness with "counters".
            calls.computeIfAbsent(namespace.substring(0, namespace.indexOf('.')), kind -> new AtomicLong())
                    .incrementAndGet();
            return super.readAll(namespace);
        }
    };
    private final IdCounters counters = new IdCounters(store);

    @AfterEach
    void close() {
        counters.close();
    }

    @Test
    void atMidnightIdleCountersCostNothingThoseWhoCallAreServedAndCloseStopsAll() {
        List<IdCounter> tenants = Machine.together(
                        50,
                        group -> IntStream.range(0, MANY / 50)
                                .mapToObj(i -> daily(group + "/" + i).build())
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        long before = calls.get("counter").get();

        clock.move(86_400_000);
        long checks = calls.get("counters").get();
        await().until(() -> calls.get("counters").get() > checks + 1);
        assertThat(calls.get("counter")).hasValue(before);

        assertThat(Machine.together(40, i -> tenants.get(i * 200).nextText())).containsOnly("20260102-1");

        counters.close();
        assertThat(tenants)
                .allSatisfy(tenant -> assertThatThrownBy(tenant::next).hasMessageContaining("closed"));
    }

    @Test
    void aStoreThatHangsHoldsUpOnlyItsOwnCountersAndShowsInTheirStatus() {
        AtomicBoolean hangs = new AtomicBoolean();
        MarkStore hanging = new MapStore() {
            @Override
            public Map<String, String> readAll(String namespace) {
                Platform.JVM.await(() -> !hangs.get(), 60_000);
                return super.readAll(namespace);
            }
        };
        IdCounter stuck = counters.builder("stuck").store(hanging).build();
        IdCounter other = counters.builder("other").maxBlock(1).build();
        hangs.set(true);

        assertThatThrownBy(() -> Ids.take(stuck::next, 11)).hasMessageContaining("None came in time");
        assertThat(Ids.take(other::next, 50)).endsWith(50);
        assertThat(counters.status().get("stuck").refusal()).isPresent();

        hangs.set(false);
        await().until(() -> counters.status().get("stuck").refusal().isEmpty());
        assertThat(stuck.next()).isEqualTo(11);
    }

    @Test
    void aNameKeepsItsStoreAndMayChangeItsZone() {
        IdCounter utc = daily("tenant").build();
        assertThat(utc.nextText()).isEqualTo("20260101-1");
        assertThatIllegalArgumentException()
                .isThrownBy(daily("tenant").store(new MapStore())::build)
                .withMessageContaining("another store");

        counters.builder("own").store(new MapStore()).build();
        assertThatIllegalArgumentException()
                .isThrownBy(counters.builder("own")::build)
                .withMessageContaining("another store");

        assertThat(daily("tenant").zone(ZoneId.of("America/Lima")).build().nextText())
                .isEqualTo("20251231-1");
        assertThat(utc.nextText()).isEqualTo("20251231-2");
        assertThat(daily("tenant").build().nextText()).isEqualTo("20260101-2");
    }

    @Test
    void aFirstStartIsWarnedOfOrRefusedAndSoIsAStoreThatForgets() {
        try (Logs logs = new Logs();
                IdCounters later = new IdCounters(store)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(counters.builder("a").mustExist(true)::build)
                    .withMessageContaining("never seen");
            counters.builder("a").build();
            later.builder("a").mustExist(true).build();
            assertThat(logs.warnings())
                    .singleElement()
                    .asString()
                    .contains("new to its store", "counters.a.must-exist");

            later.builder("b")
                    .store(new MapStore() {
                        @Override
                        public boolean isForgetful() {
                            return true;
                        }
                    })
                    .build();
            assertThat(logs.warnings()).anyMatch(warning -> warning.contains("can forget"));
        }
    }

    @Test
    void aBatchLeavesLittleInHandForARestartToSkip() {
        IdCounter counter = counters.builder("a").build();
        Ids.take(counter::next, 1_000);
        try (IdCounters successor = new IdCounters(store)) {
            assertThat(successor.builder("a").build().next()).isBetween(1_001L, 2_001L);
        }
    }

    private IdCounters.Builder daily(String name) {
        return counters.builder(name)
                .reset(Reset.DAILY)
                .format("{date:yyyyMMdd}-{number}")
                .clock(clock);
    }
}
