package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.lang.management.ManagementFactory;

/** One endless window, for a generator with nowhere to keep a mark. Only time separates it from its neighbours. */
public final class MemoryWindows extends WindowSource {

    static final String RECOVERY = "restart the application";

    private static final long LONGEST_WAIT_MILLIS = 5_000;

    public MemoryWindows(Settings settings, int node) {
        super(settings);
        outwaitPredecessor(settings);
        publish(new Window(node, 0, settings.bits().lastTick()));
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
        // The window already reaches the end of the layout.
    }

    @Override
    public void close(long lastTick) {
        outwaitLead(settings, lastTick);
    }

    /** Waits out what was borrowed, since nothing tells a successor about it. */
    static void outwaitLead(Settings settings, long lastTick) {
        long lead = settings.bits().startOf(lastTick + 1) - settings.clock().millis();
        settings.platform().sleep(Math.min(lead, reach(settings)));
    }

    @Override
    public String recovery() {
        return RECOVERY;
    }
}
