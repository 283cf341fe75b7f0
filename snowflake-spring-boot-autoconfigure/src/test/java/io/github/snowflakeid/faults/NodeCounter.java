package io.github.snowflakeid.faults;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.StoreServer;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The counter of a {@link Node} with the option {@code -Dcounter=<max-block>}. */
final class NodeCounter {

    private final IdCounters counters;
    private final IdCounter counter;

    NodeCounter(long maxBlock, ByteBuffer shared) {
        counters = new IdCounters(new Tally(open(), shared));
        counter = counters.builder("invoice")
                .maxBlock(maxBlock)
                .acquireTimeout(Duration.ofHours(1))
                .build();
    }

    private static MarkStore open() {
        if (System.getProperty("etcd") != null) {
            return new EtcdStoreBuilder(List.of(System.getProperty("etcd"))).build();
        }
        String[] openerAndAddress = System.getProperty("store").split(" ", 2);
        return StoreServer.open(openerAndAddress[0], openerAndAddress[1]);
    }

    /** A refusal after the first number gives a shorter batch, so that what was taken is still recorded. */
    long[] take(int count) {
        long[] numbers = new long[count];
        numbers[0] = counter.next();
        for (int i = 1; i < count; i++) {
            try {
                numbers[i] = counter.next();
            } catch (IdGenerationException refused) {
                return Arrays.copyOf(numbers, i);
            }
        }
        return numbers;
    }

    void close() {
        counters.close();
    }

    /** Counts how writes end, so that the test knows that races and give-backs took place. */
    private record Tally(MarkStore store, ByteBuffer shared) implements MarkStore {

        @Override
        public Map<String, String> readAll(String namespace) {
            return store.readAll(namespace);
        }

        @Override
        public String read(String namespace, String key) {
            return store.read(namespace, key);
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            boolean written = store.compareAndSet(namespace, key, expected, value);
            if (key.equals("all")) {
                int outcome = nextOf(value) < nextOf(expected) ? Node.GIVE_BACKS : Node.RESERVATIONS;
                int field = written ? outcome : Node.LOST_RACES;
                shared.putLong(field, shared.getLong(field) + 1);
            }
            return written;
        }

        private static long nextOf(String entry) {
            return entry == null ? 0 : Long.parseLong(entry, entry.indexOf('=') + 1, entry.indexOf(" token"), 10);
        }
    }
}
