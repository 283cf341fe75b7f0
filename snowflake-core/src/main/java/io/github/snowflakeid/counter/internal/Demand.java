package io.github.snowflakeid.counter.internal;

/**
 * Sizes blocks by how many numbers were issued in the last minute. It counts and does not extrapolate, so that a short
 * burst does not reserve numbers that a crash would skip.
 */
final class Demand {

    private static final long MINUTE = 60_000;

    /** Blocks are topped up when half is left, so at a steady rate they cover three to six minutes. */
    private static final long MINUTES_IN_HAND = 6;

    private final CounterSettings settings;
    private long minuteBegan;
    private long issuedBefore;
    private long lastMinute;
    private long recent;

    Demand(CounterSettings settings, long uptime) {
        this.settings = settings;
        minuteBegan = uptime;
    }

    void observe(long issued, long uptime) {
        if (uptime - minuteBegan >= MINUTE) {
            lastMinute = (long) ((double) (issued - issuedBefore) * MINUTE / (uptime - minuteBegan));
            issuedBefore = issued;
            minuteBegan = uptime;
        }
        recent = Math.max(lastMinute, issued - issuedBefore);
    }

    boolean isIdle() {
        return recent == 0;
    }

    /** How many numbers to reserve now, or 0. */
    long wanted(long inHand) {
        long target = Math.max(settings.minBlock(), Math.min(recent * MINUTES_IN_HAND, 2 * settings.maxBlock()));
        return 2 * inHand >= target ? 0 : Math.max(settings.minBlock(), Math.min(target - inHand, settings.maxBlock()));
    }
}
