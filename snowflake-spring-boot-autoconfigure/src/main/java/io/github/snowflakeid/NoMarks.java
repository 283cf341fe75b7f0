package io.github.snowflakeid;

import java.lang.management.ManagementFactory;

/** One endless window, for a generator with nowhere to keep a mark. Only time separates it from its neighbours. */
final class NoMarks extends WindowSource {

    private static final long LONGEST_WAIT_MILLIS = 5_000;

    NoMarks(Settings settings, int node) {
        super(settings);
        outwaitPredecessor(settings);
        publish(new Window(node, 0, settings.layout().lastTick()));
    }

    /** A process that ended just before this JVM began may have borrowed this far. */
    static void outwaitPredecessor(Settings settings) {
        settings.platform()
                .sleep(reach(settings) - ManagementFactory.getRuntimeMXBean().getUptime());
    }

    private static long reach(Settings settings) {
        return Math.min(LONGEST_WAIT_MILLIS, settings.maxBorrow())
                + settings.layout().tickMillis();
    }

    @Override
    void request(long tick, long millis) {
        // The window already reaches the end of the layout.
    }

    /** Waits out what was borrowed, since nothing tells a successor about it. */
    @Override
    void close(long lastTick) {
        long lead = settings.layout().startOf(lastTick + 1) - settings.clock().millis();
        settings.platform().sleep(Math.min(lead, reach(settings)));
    }

    @Override
    String recovery() {
        return "restart the application";
    }
}
