package io.github.snowflakeid.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.Severable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdCountersTest {

    private static final String DATED = "INV-{date:yyyyMMdd}-{number:4}";

    private final MapStore store = new MapStore();
    private final Severable link = new Severable();
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-01T12:00:00Z"));
    private final InstantSource clock = now::get;
    private final List<IdCounters> opened = new ArrayList<>();
    private IdCounters counters = restart();

    @AfterEach
    void closeAll() {
        opened.forEach(IdCounters::close);
    }

    @Test
    void aCleanRestartGoesOnWithTheNextNumber() {
        IdCounter first = invoice().build();
        assertThat(take(first, 27)).isEqualTo(LongStream.rangeClosed(1, 27).toArray());
        counters.close();

        assertThatThrownBy(first::next)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("closed");
        counters = restart();
        assertThat(invoice().build().nextText()).isEqualTo("28");
    }

    @Test
    void aCrashAtALowRateSkipsFewNumbers() {
        take(invoice().build(), 3);
        link.cut();

        assertThat(rival().builder("invoice").build().next()).isBetween(4L, 31L);
    }

    @Test
    void nothingIsGivenBackOnceARivalHasReserved() {
        invoice().build();
        IdCounter rival = rival().builder("invoice").build();
        counters.close();

        counters = restart();
        Ids.assertRisingAndDistinct(List.of(take(invoice().build(), 100), take(rival, 100)));
    }

    @Test
    void onlyTheUnbrokenRunOfOwnBlocksIsGivenBack() {
        IdCounter ours = invoice().maxBlock(10).build();
        IdCounter rival = rival().builder("invoice").maxBlock(10).build();
        take(ours, 6);
        await().until(() -> status().inHand() == 14);
        counters.close();

        counters = restart();
        assertThat(invoice().build().next()).isEqualTo(21);
        assertThat(rival.next()).isEqualTo(11);
    }

    /** The rival's block ends where the returned one did, so only the token tells the two entries apart. */
    @Test
    void aGiveBackThatArrivesAgainFreesNoBlockOfARival() {
        invoice().build();
        String reserved = store.read(storedNamespace(), "all");
        counters.close();
        String givenBack = store.read(storedNamespace(), "all");
        IdCounter rival = rival().builder("invoice").build();
        assertThat(givenBack).contains("next=1 ");
        assertThat(List.of(reserved, store.read(storedNamespace(), "all"))).allMatch(text -> text.contains("next=11 "));

        store.compareAndSet(storedNamespace(), "all", reserved, givenBack);

        counters = restart();
        assertThat(invoice().build().next()).isEqualTo(11);
        assertThat(rival.next()).isEqualTo(1);
    }

    @Test
    void raisingStartSkipsAheadAndLoweringItDoesNothing() {
        assertThat(invoice().start(1_000).build().next()).isEqualTo(1_000);
        counters.close();
        counters = restart();

        assertThat(invoice().start(5).build().next()).isEqualTo(1_001);
    }

    @Test
    void aColdBurstOfManyThreadsOnTwoInstancesIsServed() {
        List<IdCounter> both =
                List.of(invoice().build(), rival().builder("invoice").build());

        Ids.assertRisingAndDistinct(Machine.together(200, i -> take(both.get(i % 2), 5_000)));
        assertThat(status().issued()).isEqualTo(500_000);
        assertThat(status().refusals()).isZero();
    }

    @Test
    void anOutageIsServedFromTheBlocksInHandThenRefusedThenOver() {
        IdCounter counter = invoice().build();
        take(counter, 1_000);
        // Only the middle of a block asks for more.
        await().pollInterval(Duration.ofMillis(1)).until(() -> counter.next() > 0 && status().inHand() >= 400);

        link.cut();

        long last = 0;
        while (status().inHand() > 0) {
            last = counter.next();
        }
        assertThatThrownBy(counter::next).hasMessageContainingAll("no number in hand", "cut off");
        assertThat(status().refusal()).isPresent();

        link.mend();
        await().until(() -> status().refusal().isEmpty());
        assertThat(counter.next()).isGreaterThan(last).isGreaterThan(1_400);
    }

    @Test
    void aTextCarriesThePeriodOfItsNumberWhicheverWayTheClockGoes() {
        IdCounter counter = daily().zone(ZoneId.of("Europe/Berlin")).build();
        List<String> texts = Stream.of(
                        "2026-10-24T21:59:59.999Z",
                        "2026-10-24T22:00:00Z",
                        "2026-10-24T21:59:00Z",
                        // The clocks go back on this day, so it lasts 25 hours.
                        "2026-10-25T22:59:59.999Z",
                        "2026-10-25T23:00:00Z")
                .map(time -> {
                    now.set(Instant.parse(time));
                    return counter.nextText();
                })
                .toList();

        assertThat(texts)
                .containsExactly(
                        "INV-20261024-0001",
                        "INV-20261025-0001",
                        "INV-20261024-0002",
                        "INV-20261025-0002",
                        "INV-20261026-0001");
    }

    @Test
    void anOutageAtMidnightGoesUnnoticed() {
        now.set(Instant.parse("2026-01-01T23:59:00Z"));
        IdCounter counter = daily().build();
        counter.next();
        await().until(() -> store.read(storedNamespace(), "2026-01-02") != null);
        // The turn that wrote it has ended once a later one has served another counter.
        counters.builder("other").build();
        counters.builder("another").build();
        link.cut();

        now.set(Instant.parse("2026-01-02T00:00:00Z"));
        assertThat(counter.nextText()).isEqualTo("INV-20260102-0001");
    }

    @Test
    void aNumberWiderThanItsPaddingGrowsAndTheEndOfLongIsARefusal() {
        IdCounter counter = invoice()
                .start(Long.MAX_VALUE - 1)
                .format("#{number:4}/{date:yy}")
                .build();

        assertThat(counter.nextText()).isEqualTo("#9223372036854775806/26");
        assertThatThrownBy(counter::next).hasMessageContaining("largest long");
    }

    @ParameterizedTest
    @CsvSource({
        "DAILY, {number}, would repeat",
        "DAILY, {date:yyyyMM}{number}, would repeat",
        "DAILY, {date:MMdd}{number}, would repeat",
        "DAILY, {date:YYYYMMdd}{number}, yyyy in place of YYYY",
        "NEVER, {date:YYYY}{number}, yyyy in place of YYYY",
        "NEVER, {scope}{number}, not a format",
        "MONTHLY, {date:yyyy}{number}, would repeat",
        "NEVER, {date:yyyyMd}{number}, changes in width",
        "NEVER, {date:HHmm}{number}, no time of day",
        "NEVER, {date:bb}{number}, cannot be written",
        "NEVER, INV, not a format",
        "NEVER, {number}{number}, not a format",
        "NEVER, {nunber}{number}, not a format"
    })
    void aFormatThatCannotWorkIsRefused(Reset reset, String format, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(invoice().reset(reset).format(format)::build)
                .withMessageContainingAll("snowflake.counters.invoice.format", problem);
    }

    @Test
    void aChangedResetIsRefusedAndAChangedZoneIsSafe() {
        String first = daily().build().nextText();

        assertThatIllegalArgumentException()
                .isThrownBy(rival().builder("invoice").reset(Reset.MONTHLY).format(DATED)::build)
                .withMessageContainingAll("snowflake.counters.invoice.reset", "reset=daily");
        counters = rival();
        assertThat(daily().zone(ZoneId.of("Asia/Tokyo")).build().nextText())
                .startsWith("INV-20260101-")
                .isGreaterThan(first);
    }

    @Test
    void anEntryThatWentBackIsRaisedAgainWithAnError() {
        IdCounter counter = invoice().start(500).build();
        String entry = store.read(storedNamespace(), "all");
        store.compareAndSet(storedNamespace(), "all", entry, entry.replace("next=510", "next=1"));

        assertThat(take(counter, 10)).startsWith(500).endsWith(509);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> store.read(storedNamespace(), "all").contains("next=510"));
        assertThat(status().storeLosses()).isEqualTo(1);
        assertThatThrownBy(counter::next).hasMessageContaining("lost writes");
    }

    @Test
    void versionOneOfTheStoredFormOpensAndANewerOneIsRefused() {
        fixture().forEach(row -> store.compareAndSet(row[0], row[1], null, row[2]));

        assertThat(daily().build().nextText()).isEqualTo("INV-20260101-0042");
        String written = store.read(storedNamespace(), "2026-01-01");
        assertThat(written).matches("snowflake-counter/1 next=52 token=[0-9a-f]{32}");

        counters.close();
        store.compareAndSet(
                storedNamespace(), "2026-01-01", store.read(storedNamespace(), "2026-01-01"), "snowflake-counter/2 x");
        counters = restart();
        assertThatIllegalArgumentException().isThrownBy(daily()::build).withMessageContaining("newer format");
    }

    @Test
    void tenantsShareOneThreadAndNoNumbers() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        MarkStore watched = new MapStore() {
            @Override
            public Map<String, String> readAll(String namespace) {
                assertThat(namespace).matches("[A-Za-z0-9._-]{1,64}");
                threads.add(Thread.currentThread());
                return super.readAll(namespace);
            }
        };
        List<String> tenants = List.of("a/b", "a_b", "A_b", "'; DROP", "é".repeat(200), "é".repeat(199));

        tenants.forEach(name ->
                assertThat(counters.builder(name).store(watched).build().next()).isEqualTo(1));
        assertThat(counters.builder("a/b").store(watched).build().next()).isEqualTo(2);
        assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
        assertThatIllegalArgumentException()
                .isThrownBy(counters.builder("a/b").start(9)::build)
                .withMessageContaining("other settings");
    }

    @Test
    void aNumberInsideABlockAllocatesNothing() {
        IdCounter counter = counters.builder("invoice")
                .reset(Reset.YEARLY)
                .format(DATED)
                .clock(clock)
                .minBlock(10_000_000)
                .build();
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        counter.next();

        long before = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
        for (int i = 0; i < 1_000_000; i++) {
            counter.next();
        }
        assertThat(threads.getThreadAllocatedBytes(Thread.currentThread().getId()) - before)
                .isLessThan(10_000);
    }

    private IdCounters restart() {
        opened.add(new IdCounters(link.to(store)));
        return opened.get(opened.size() - 1);
    }

    private IdCounters rival() {
        opened.add(new IdCounters(store));
        return opened.get(opened.size() - 1);
    }

    private IdCounters.Builder invoice() {
        return counters.builder("invoice").clock(clock);
    }

    private IdCounters.Builder daily() {
        return invoice().reset(Reset.DAILY).format(DATED);
    }

    private CounterStatus status() {
        return counters.status().get("invoice");
    }

    private static long[] take(IdCounter counter, int count) {
        return Ids.take(counter::next, count);
    }

    private static String storedNamespace() {
        return fixture().get(0)[0];
    }

    private static List<String[]> fixture() {
        return Machine.unchecked(() -> Files.readAllLines(Path.of("src/test/resources/stored/counter/v1.tsv"))).stream()
                .map(line -> line.split("\t", -1))
                .toList();
    }
}
