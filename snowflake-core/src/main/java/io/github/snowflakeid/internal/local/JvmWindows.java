package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Windows from a mark in memory, so that generators with no directory can share a worker ID inside one JVM. */
public final class JvmWindows extends WindowSource {

    private static final Map<String, Mark> MARKS = new ConcurrentHashMap<>();

    /** Its monitor also guards this object's fields. Nothing waits while holding it. */
    private final Mark mark;

    private final Reservation reservation;
    private boolean closed;

    private JvmWindows(Settings settings, int node, Cursor cursor) {
        super(settings);
        mark = MARKS.computeIfAbsent(MarkFile.name(settings, node), name -> new Mark());
        // An update costs next to nothing, so even a lone generator takes only what it uses.
        reservation = new Reservation(settings, node, cursor, MemoryWindows.RECOVERY, 0);
    }

    /** The readings of a custom clock cannot be compared with another's, so its generator shares nothing. */
    public static WindowSource open(Settings settings, int node, Cursor cursor) {
        InstantSource clock = settings.clock();
        if (!clock.equals(InstantSource.system())
                && !Clock.systemUTC().getClass().isInstance(clock)) {
            return new MemoryWindows(settings, node);
        }
        MemoryWindows.outwaitPredecessor(settings);
        JvmWindows windows = new JvmWindows(settings, node, cursor);
        windows.request(0, 0);
        return windows;
    }

    @Override
    public void request(long tick, long millis) {
        synchronized (mark) {
            if (!closed && tick > window().lastTick()) {
                Span span = reservation.reach(mark.value, tick, millis);
                mark.value = span.mark();
                publish(reservation.hold(span, 0));
            }
        }
    }

    @Override
    public long requestTimeoutMillis() {
        return STALL_MILLIS;
    }

    @Override
    public long aheadTimeoutMillis() {
        return Reservation.aheadTimeoutMillis(settings);
    }

    @Override
    public @Nullable IdGenerationException obstacle(long tick) {
        return null;
    }

    @Override
    public String recovery() {
        return MemoryWindows.RECOVERY;
    }

    @Override
    public void close(long lastTick) {
        synchronized (mark) {
            closed = true;
            mark.value = reservation.giveBack(mark.value, lastTick).mark();
        }
        MemoryWindows.outwaitLead(settings, lastTick);
    }

    private static final class Mark {
        long value = MarkFile.NO_HISTORY;
    }
}
