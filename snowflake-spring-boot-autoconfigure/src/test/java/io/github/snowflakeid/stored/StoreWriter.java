package io.github.snowflakeid.stored;

import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.StoreServer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Makes the library write each kind of entry to a store. It runs on the latest release too. */
final class StoreWriter {

    /** A capital and a dot, which some stores have to escape. */
    static final String NAMESPACE = "Orders.eu";

    /** Five seconds ahead of a {@link ScriptedClock}, so that a reader gets past it only by reading a mark. */
    static final Instant TIME = Instant.ofEpochMilli(ScriptedClock.START + 5_000);

    /** What a crash would leave in the store: a mark and a witness entry that are held. */
    record Running(SnowflakeGenerator holder, IdCounters counters) implements AutoCloseable {
        @Override
        public void close() {
            holder.close();
            counters.close();
        }
    }

    private StoreWriter() {}

    /** Takes a store's opener and address, and ends as in a crash, so that a mark stays held. */
    public static void main(String[] arguments) {
        write(StoreServer.open(arguments[0], arguments[1]));
        Runtime.getRuntime().halt(0);
    }

    /**
     * Releases worker ID 0, and takes three invoice and ticket numbers. Worker ID 1 and a block of ten parcel numbers stay
     * in use.
     */
    static Running write(MarkStore store) {
        InstantSource clock = InstantSource.fixed(TIME);
        try (SnowflakeGenerator first =
                generator(store, 0, clock).reclaimWhenEmpty(true).build()) {
            first.nextId();
        }
        IdCounters running = counters(store);
        parcels(running);
        try (IdCounters counters = counters(store)) {
            for (IdCounter counter : new IdCounter[] {invoices(counters), tickets(counters)}) {
                for (int i = 0; i < 3; i++) {
                    counter.next();
                }
            }
        }
        SnowflakeGenerator holder = generator(store, 1, clock).build();
        holder.nextId();
        // The holder's entry is written in the background, after the claim.
        await().atMost(Duration.ofSeconds(30)).until(() -> store.read(NAMESPACE, "holders/1") != null);
        return new Running(holder, running);
    }

    static SnowflakeGenerator.Builder generator(MarkStore store, int workerId, InstantSource clock) {
        return SnowflakeGenerator.builder()
                .strategy(store)
                .namespace(NAMESPACE)
                .applicationName("my shop")
                .minWorkerId(workerId)
                .maxWorkerId(workerId)
                .reclaimGrace(Duration.ofMillis(100))
                .randomSequenceStart(false)
                .clock(clock);
    }

    static IdCounters counters(MarkStore store) {
        return new IdCounters(() -> store, NAMESPACE, System.getLogger("counters"), InstantSource.fixed(TIME));
    }

    static IdCounter invoices(IdCounters counters) {
        return counters.builder("Invoice/Köln")
                .reset(IdCounters.Reset.DAILY)
                .format("{date:yyyyMMdd}-{number:4}")
                .build();
    }

    static IdCounter tickets(IdCounters counters) {
        return counters.builder("ticket").build();
    }

    static IdCounter parcels(IdCounters counters) {
        return counters.builder("parcel").maxBlock(10).build();
    }
}
