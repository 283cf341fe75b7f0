package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.lang.management.ManagementFactory;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Windows from a mark in memory, so that generators with no directory can share a worker ID inside one JVM. Only time
 * separates them from other processes.
 */
public final class MemoryWindows extends WindowSource {

    private static final String RECOVERY = "restart the application";
    private static final long LONGEST_WAIT_MILLIS = 5_000;
    private static final Map<String, MemoryMark> MARKS = new ConcurrentHashMap<>();

    /** Its monitor also guards this object's fields. Nothing waits while holding it. */
    private final MemoryMark mark;

    private final Reservation reservation;
    private boolean closed;

    private MemoryWindows(Settings settings, int node, Cursor cursor, MemoryMark mark) {
        super(settings);
        this.mark = mark;
        // An update costs next to nothing, so even a lone generator takes only what it uses.
        reservation = new Reservation(settings, node, cursor, RECOVERY, 0);
        outwaitPredecessor(settings);
    }

    /** The readings of a custom clock cannot be compared with another's, so its generator shares nothing. */
    public static WindowSource open(Settings settings, int node, Cursor cursor) {
        InstantSource clock = settings.clock();
        if (!clock.equals(InstantSource.system())
                && !Clock.systemUTC().getClass().isInstance(clock)) {
            return unshared(settings, node, cursor);
        }
        MemoryMark shared = MARKS.computeIfAbsent(MarkFile.name(settings, node), name -> new MemoryMark());
        MemoryWindows windows = new MemoryWindows(settings, node, cursor, shared);
        windows.request(0, 0);
        return windows;
    }

    /** One window that reaches the end of the layout. */
    public static WindowSource unshared(Settings settings, int node, Cursor cursor) {
        MemoryWindows windows = new MemoryWindows(settings, node, cursor, new MemoryMark());
        windows.publish(new Window(node, 0, settings.bits().lastTick()));
        return windows;
    }

    /** A process that ended just before this JVM began may have borrowed this far. */
    static void outwaitPredecessor(Settings settings) {
        settings.platform()
                .sleep(reach(settings) - ManagementFactory.getRuntimeMXBean().getUptime());
    }

    private static long reach(Settings settings) {
        return Math.min(LONGEST_WAIT_MILLIS, settings.maxBorrow())
                + settings.bits().tickMillis();
    }

    @Override
    public void request(long tick, long millis) {
        synchronized (mark) {
            if (!closed && tick > window().lastTick()) {
                Span span = reservation.reach(mark.value, mark.value, tick, millis);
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
        return RECOVERY;
    }

    @Override
    public void close(long lastTick) {
        synchronized (mark) {
            closed = true;
            mark.value = reservation.giveBack(mark.value, lastTick).mark();
        }
        // Nothing tells a successor what was borrowed, so that is waited out.
        long lead = settings.bits().startOf(lastTick + 1) - settings.clock().millis();
        settings.platform().sleep(Math.min(lead, reach(settings)));
    }

    private static final class MemoryMark {
        long value = MarkFile.NO_HISTORY;
    }
}
