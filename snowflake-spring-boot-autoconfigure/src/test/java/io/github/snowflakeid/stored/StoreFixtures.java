package io.github.snowflakeid.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.Release;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.StoreServer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a release left in a store, in the store's own terms. A subclass reads and writes that raw form with the store's
 * own client, so the library has no part in it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreFixtures {

    /** Where the counters of {@link StoreWriter#NAMESPACE} keep their witness entries. */
    private static final String WITNESSES = "counters.e5578aba47611ff0";

    private final String fixture;
    private final Class<? extends Function<String, MarkStore>> opener;

    StoreFixtures(String fixture, Class<? extends Function<String, MarkStore>> opener) {
        this.fixture = fixture;
        this.opener = opener;
    }

    /** The text from which the opener makes a store. */
    abstract String address();

    abstract void wipe();

    /** All that the server holds, as lines that {@link #load} takes in the same order. */
    abstract List<String> dump() throws Exception;

    abstract void load(List<String> lines) throws Exception;

    MarkStore open() {
        return StoreServer.open(opener.getName(), address());
    }

    @BeforeEach
    void startEmpty() {
        wipe();
    }

    @ParameterizedTest
    @MethodSource("io.github.snowflakeid.stored.Fixtures#releases")
    void todaysCodeCarriesOnFromWhatAReleaseWrote(Release release) throws Exception {
        List<String> raw = Fixtures.read(release, fixture);
        load(raw);
        assertThat(dump()).isEqualTo(raw);

        try (MarkStore store = open();
                SnowflakeGenerator ids = StoreWriter.generator(store, 0, new ScriptedClock())
                        .maxWorkerId(1)
                        .build();
                IdCounters counters = StoreWriter.counters(store)) {
            assertThat(ids.layout().decode(ids.nextId()))
                    .isEqualTo(new IdParts(StoreWriter.TIME.plusMillis(1), 0, 0, 0));
            WorkerStatus other = ids.workers().get(1);
            assertThat(other.state()).isEqualTo(WorkerStatus.State.HELD);
            assertThat(other.holder()).matches("host=\\S+ pid=\\d+ application=my shop");
            assertThat(StoreWriter.invoices(counters).nextText()).isEqualTo("20260101-0004");
            assertThat(StoreWriter.tickets(counters).next()).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.snowflakeid.stored.Fixtures#sinceTheThird")
    void todaysCodeTakesOverAReleasedWitnessAndLeavesAHeldOne(Release release) throws Exception {
        load(Fixtures.read(release, fixture));

        try (MarkStore store = open();
                IdCounters counters = StoreWriter.counters(store)) {
            Map<String, String> before = store.readAll(WITNESSES);
            String held = keyOf(before, " held");
            String released = keyOf(before, " released");
            long serial = Long.parseLong(before.get(released).replaceFirst(".* serial=(\\d+) .*", "$1"));

            assertThat(StoreWriter.parcels(counters).next()).isEqualTo(11);

            Map<String, String> after = store.readAll(WITNESSES);
            assertThat(after).containsEntry(held, before.get(held));
            assertThat(after.get(released))
                    .contains(" since=" + (serial + 1) + " ")
                    .endsWith(" held");
        }
    }

    private static String keyOf(Map<String, String> entries, String end) {
        return entries.keySet().stream()
                .filter(key -> entries.get(key).endsWith(end))
                .findFirst()
                .orElseThrow();
    }

    /** An instance of the release must be able to read it, during an upgrade or after a rollback. */
    @Test
    void todaysCodeWritesWhatTheLatestReleaseWrote() throws Exception {
        try (MarkStore store = open();
                StoreWriter.Running running = StoreWriter.write(store)) {
            assertThat(running.holder().status().workerId()).hasValue(1);
            assertThat(withoutChance(dump())).containsAll(withoutChance(Fixtures.read(Release.latest(), fixture)));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE_FIXTURES, matches = "true")
    void writeFixture() throws Exception {
        Release.runOnLatest(StoreWriter.class, opener.getName(), address());
        Fixtures.write(fixture, dump());
    }

    /** Leaves out what differs from run to run. */
    private static List<String> withoutChance(List<String> lines) {
        return lines.stream()
                // A witness entry has a random key, whose hash is in the name of its Lease.
                .map(line -> line.contains("witness") ? line.replaceAll("(snowflake-\\w+)-\\w+", "$1-*") : line)
                .map(line -> line.replaceAll("witness(/|%2F)\\d+", "witness$1*")
                        .replaceAll("serial=\\d+", "serial=*")
                        .replaceAll("token=[0-9a-f]{32}", "token=*")
                        .replaceAll("host=\\S+ pid=\\d+", "host=* pid=*")
                        .replaceAll("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<UUID>"))
                .toList();
    }
}
