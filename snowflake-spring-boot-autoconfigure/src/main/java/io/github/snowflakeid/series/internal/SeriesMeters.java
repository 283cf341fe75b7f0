package io.github.snowflakeid.series.internal;

import java.util.concurrent.atomic.LongAdder;

/** The totals of one series in this process, over all its scopes. */
public final class SeriesMeters {

    private final LongAdder issued = new LongAdder();
    private final LongAdder waits = new LongAdder();
    private final LongAdder waitNanos = new LongAdder();

    SeriesMeters() {}

    /** Numbers whose transactions have committed. */
    public long issued() {
        return issued.sum();
    }

    /** How often a call has asked for a row's lock. */
    public long waits() {
        return waits.sum();
    }

    /** The time of those statements, which includes the wait for earlier writers. */
    public long waitNanos() {
        return waitNanos.sum();
    }

    void committed(int count) {
        issued.add(count);
    }

    void waited(long nanos) {
        waits.increment();
        waitNanos.add(nanos);
    }
}
