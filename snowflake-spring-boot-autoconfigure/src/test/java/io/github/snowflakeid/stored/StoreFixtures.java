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

    /** An instance of the release must be able to read it, during an upgrade or after a rollback. */
    @Test
    void todaysCodeWritesWhatTheLatestReleaseWrote() throws Exception {
        try (MarkStore store = open();
                SnowflakeGenerator holder = StoreWriter.write(store)) {
            assertThat(holder.status().workerId()).hasValue(1);
            // The counters watch for losses in a namespace of their own, which no release reads.
            assertThat(withoutChance(dump()))
                    .filteredOn(line -> !line.matches("(?s).*counters(\\.|%2E)[0-9a-f]{16}.*"))
                    .containsExactlyInAnyOrderElementsOf(withoutChance(Fixtures.read(Release.latest(), fixture)));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = Fixtures.WRITE, matches = "true")
    void writeFixture() throws Exception {
        Fixtures.runOnLatestRelease(StoreWriter.class, opener.getName(), address());
        Fixtures.write(fixture, dump());
    }

    /** Leaves out what differs from run to run. */
    private static List<String> withoutChance(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceAll("token=[0-9a-f]{32}", "token=*")
                        .replaceAll("host=\\S+ pid=\\d+", "host=* pid=*")
                        .replaceAll("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<UUID>"))
                .toList();
    }
}
