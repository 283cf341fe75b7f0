package io.github.snowflakeid.autoconfigure;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code snowflake.*} properties, as {@link SettingsReader} reads them. The annotations are for the IDE metadata.
 *
 * @param enabled Whether to configure an ID generator and its integrations.
 * @param strategy Where the worker ID comes from. If unset: a WorkerIdStrategy bean, else static if worker-id is set,
 *     else etcd if etcd.endpoints is set, else hostname.
 * @param workerId Worker ID of the static strategy. Every host needs its own.
 * @param datacenterId Datacenter ID. On the default layout, setting it splits the 10 worker bits 5+5.
 * @param hostname Name that the hostname strategy hashes. Defaults to the operating system's host name.
 * @param minWorkerId Lowest worker ID that the hostname, etcd and jdbc strategies may choose.
 * @param maxWorkerId Highest worker ID that the hostname, etcd and jdbc strategies may choose. Defaults to the
 *     layout's highest.
 * @param namespace Name under which marks are kept. Applications whose IDs must not collide share one.
 * @param stateDirectory Directory for the marks of the static and hostname strategies. Defaults to a private folder
 *     under java.io.tmpdir.
 * @param reserveAhead Time reserved ahead in a shared store: longer outages go unnoticed, but a crashed instance's
 *     worker ID rests longer. Defaults to 5m, or 30s for a pool under 256.
 * @param acquireTimeout How long start-up tries to claim a worker ID from a shared store.
 * @param randomSequenceStart Whether each tick's sequence starts at a random low value, so that IDs spread over
 *     shards at low traffic.
 */
@ConfigurationProperties("snowflake")
record SnowflakeProperties(
        @DefaultValue("true") Boolean enabled,
        @Nullable String strategy,
        @Nullable Integer workerId,
        @Nullable Integer datacenterId,
        @Nullable String hostname,
        @DefaultValue("0") Integer minWorkerId,
        @Nullable Integer maxWorkerId,
        @DefaultValue("default") String namespace,
        @Nullable String stateDirectory,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration reserveAhead,

        @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("30s")
        Duration acquireTimeout,

        @DefaultValue("true") Boolean randomSequenceStart,
        @DefaultValue Layout layout,
        @DefaultValue Clock clock) {

    /**
     * The shape of an ID.
     *
     * @param preset Layout to start from. The other layout keys override it.
     * @param epoch Time of timestamp 0: Unix milliseconds, an ISO instant with an offset, or a date (UTC).
     * @param tick Unit of the timestamp.
     * @param timestampBits Width of the timestamp. All widths together may have 63 bits.
     * @param datacenterBits Width of the datacenter ID.
     * @param workerBits Width of the worker ID.
     * @param sequenceBits Width of the sequence.
     */
    record Layout(
            @DefaultValue("twitter") String preset,
            @Nullable String epoch,
            @Nullable Duration tick,
            @Nullable Integer timestampBits,
            @Nullable Integer datacenterBits,
            @Nullable Integer workerBits,
            @Nullable Integer sequenceBits) {}

    /**
     * How far IDs may differ from the clock.
     *
     * @param maxBorrow How far a burst may run ahead of the clock before callers wait.
     * @param maxRollback Largest step back of the clock that callers do not notice.
     * @param maxWait How long a call waits for a clock that is too far behind, or for a shared store.
     */
    record Clock(
            @DefaultValue("250ms") Duration maxBorrow,
            @DefaultValue("10s") Duration maxRollback,
            @DefaultValue("1s") Duration maxWait) {}

    /**
     * The etcd strategy.
     *
     * @param endpoints Members of the etcd cluster, each as host, host:port or a URL. https means TLS.
     * @param prefix Start of every key in etcd.
     * @param leaseTtl How long an owner outlives its last KeepAlive, which is sent every third of this.
     * @param requestTimeout Deadline of each request to etcd.
     * @param username User to log in to etcd as.
     * @param password Password of the etcd user.
     */
    @ConfigurationProperties("snowflake.etcd")
    record Etcd(
            @DefaultValue List<String> endpoints,
            @DefaultValue("/snowflake") String prefix,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("10s")
            Duration leaseTtl,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("2s")
            Duration requestTimeout,

            @Nullable String username,
            @Nullable String password,
            @DefaultValue Ssl ssl) {

        @Override
        public String toString() {
            return "Etcd[prefix=" + prefix + "]";
        }

        /**
         * TLS for etcd.
         *
         * @param bundle Name of the SSL bundle with the authorities to trust and, for mutual TLS, the client's
         *     certificate.
         */
        record Ssl(@Nullable String bundle) {}
    }

    /**
     * The jdbc strategy.
     *
     * @param tableName Table that holds the marks, with an optional schema prefix.
     * @param initializeSchema When to create the table if it is missing.
     */
    @ConfigurationProperties("snowflake.jdbc")
    record Jdbc(
            @DefaultValue("snowflake_worker") String tableName,
            @DefaultValue("embedded") String initializeSchema) {}
}
