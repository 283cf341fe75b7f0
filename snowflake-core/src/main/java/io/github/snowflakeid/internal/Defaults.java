package io.github.snowflakeid.internal;

/** The generator's defaults. They are constants, so that the builder and the IDE metadata both read them from here. */
public final class Defaults {

    public static final String NAMESPACE = "default";
    public static final int MIN_WORKER_ID = 0;
    public static final long ACQUIRE_TIMEOUT_SECONDS = 30;
    public static final boolean RANDOM_SEQUENCE_START = true;
    public static final long MAX_BORROW_MILLIS = 250;
    public static final long MAX_ROLLBACK_SECONDS = 10;
    public static final long MAX_WAIT_SECONDS = 1;
    public static final long RECLAIM_GRACE_SECONDS = 10;

    public static final long COUNTER_START = 1;
    public static final String COUNTER_ZONE = "UTC";
    public static final String COUNTER_FORMAT = "{number}";
    public static final long COUNTER_MIN_BLOCK = 10;
    public static final long COUNTER_MAX_BLOCK = 1_000_000_000;

    private Defaults() {}
}
