package io.github.snowflakeid.worker.etcd.internal;

/** The etcd store's defaults. They are constants, so that the builder and the IDE metadata both read them from here. */
public final class EtcdDefaults {

    public static final String PREFIX = "/snowflake";
    public static final long LEASE_TTL_SECONDS = 10;
    public static final long REQUEST_TIMEOUT_SECONDS = 2;

    private EtcdDefaults() {}
}
