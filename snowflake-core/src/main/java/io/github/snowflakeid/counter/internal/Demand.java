package io.github.snowflakeid.counter.internal;

/**
 * Sizes blocks by how many numbers were issued in the last minute. It counts and does not extrapolate, and trusts a rate
 * only once it has lasted two minutes, so that a batch does not reserve numbers that a restart would skip.
 */
final class Demand {

    private static final long MINUTE = 60_000;

    /** Blocks are topped up when half is left, so at a steady rate they cover three to six minutes. */
    private static final long MINUTES_IN_HAND = 6;

    private static final long REST_MILLIS = 5_000;

    private final CounterSettings settings;
    private long minuteBegan;
    private long issuedBefore;
    private long lastMinute;
    private long steady;
    private long recent;
    private long lastIssued;
    private long restsFrom = Long.MIN_VALUE;

    Demand(CounterSettings settings, long uptime) {
        this.settings = settings;
        minuteBegan = uptime;
    }

    void observe(long issued, long uptime) {
        if (uptime - minuteBegan >= MINUTE) {
            long rate = (long) ((double) (issued - issuedBefore) * MINUTE / (uptime - minuteBegan));
            steady = Math.min(lastMinute, rate);
            lastMinute = rate;
            issuedBefore = issued;
            minuteBegan = uptime;
        }
        recent = Math.max(lastMinute, issued - issuedBefore);
        restsFrom = issued != lastIssued ? uptime + REST_MILLIS : restsFrom;
        lastIssued = issued;
    }

    boolean isIdle(long uptime) {
        return uptime >= restsFrom;
    }

    /** How many numbers to reserve now, or 0. */
    long wanted(long inHand) {
        long expected = Math.max(recent, steady * MINUTES_IN_HAND);
        long target = Math.max(settings.minBlock(), Math.min(expected, 2 * settings.maxBlock()));
        return 2 * inHand >= target ? 0 : Math.max(settings.minBlock(), Math.min(target - inHand, settings.maxBlock()));
    }
}
