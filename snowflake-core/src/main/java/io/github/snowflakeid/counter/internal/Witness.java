package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.internal.run.Platform;
import java.util.Comparator;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An entry that one instance advances after its other writes. A store loses its latest writes first, so while this entry
 * stands, they all do. Stored format: {@code snowflake-witness/1 serial=<n> since=<n> token=<32 hex digits>
 * <held|released>}, under one of 256 keys.
 *
 * <p>When all keys are held, as after many crashes, an instance takes one over. The serial goes on rising, and {@code
 * since} is the first that the new holder wrote. That tells the old holder whether its own last write was still there.
 */
final class Witness {

    private static final int KEYS = 256;
    private static final int ATTEMPTS = 8;
    private static final Pattern ENTRY = Pattern.compile(
            "snowflake-witness/1 serial=([0-9]{1,18}) since=([0-9]{1,18}) token=([0-9a-f]{32}) (held|released)");

    private record Entry(String key, long serial, long since, String token, boolean released) {

        static @Nullable Entry parse(String key, @Nullable String text) {
            Matcher entry = ENTRY.matcher(text == null ? "" : text);
            return entry.matches()
                    ? new Entry(
                            key,
                            Long.parseLong(entry.group(1)),
                            Long.parseLong(entry.group(2)),
                            entry.group(3),
                            entry.group(4).equals("released"))
                    : null;
        }

        Entry next(boolean releases) {
            return new Entry(key, serial + 1, since, token, releases);
        }

        String text() {
            return "snowflake-witness/1 serial=" + serial + " since=" + since + " token=" + token
                    + (released ? " released" : " held");
        }
    }

    private final MarkStore store;
    private final String namespace;
    private final Platform platform;
    private final LongConsumer onLoss;
    private @Nullable Entry held;
    private long position;

    /** The listener is told the position from which writes may be lost. */
    Witness(MarkStore store, String namespace, Platform platform, LongConsumer onLoss) {
        this.store = store;
        this.namespace = namespace;
        this.platform = platform;
        this.onLoss = onLoss;
    }

    /** How many advances stand. A write that is made at one position is vouched for by every higher one. */
    long position() {
        return position;
    }

    /** Reads the entry, if there is one. False if it is no longer ours, so that {@link #advance} must make another. */
    boolean check() {
        Entry ours = held;
        if (ours == null) {
            return true;
        }
        Entry stored = Entry.parse(ours.key(), store.read(namespace, ours.key()));
        boolean sameToken = stored != null && stored.token().equals(ours.token());
        if (stored == null || (sameToken ? stored.serial() < ours.serial() : stored.since() <= ours.serial())) {
            position = stored != null && sameToken ? Math.max(0, position - (ours.serial() - stored.serial())) : 0;
            onLoss.accept(position);
        }
        held = sameToken ? stored : null;
        return ours.equals(held);
    }

    void advance() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Entry ours = held;
            if (ours == null ? take() : write(ours.text(), ours.next(false))) {
                position++;
                return;
            }
            check();
        }
        throw new IllegalStateException("it does not take an entry of " + namespace);
    }

    void release() {
        Entry ours = held;
        if (ours != null) {
            write(ours.text(), ours.next(true));
        }
    }

    private boolean take() {
        Map<String, String> entries = store.readAll(namespace);
        int offset = platform.random(KEYS);
        String key = IntStream.range(0, KEYS)
                .mapToObj(i -> "witness/" + (offset + i) % KEYS)
                .min(Comparator.comparingInt(each ->
                        !entries.containsKey(each) ? 1 : entries.get(each).endsWith(" released") ? 0 : 2))
                .orElseThrow();
        Entry before = Entry.parse(key, entries.get(key));
        long serial = before == null ? 1 : before.serial() + 1;
        return write(entries.get(key), new Entry(key, serial, serial, Chance.token(), false));
    }

    private boolean write(@Nullable String expected, Entry entry) {
        boolean written = store.compareAndSet(namespace, entry.key(), expected, entry.text());
        held = written ? entry : held;
        return written;
    }
}
