package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.settings.Epochs;
import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.Layouts;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.context.annotation.Lazy;

/**
 * The {@code snowflake.*} properties that do not belong to one strategy.
 *
 * @param enabled Whether to configure an ID generator and its integrations.
 * @param strategy Where the worker ID comes from. If unset: a WorkerIdStrategy bean, else static if worker-id is set,
 *     else etcd if etcd.endpoints is set, else the application's one database. With none, only a run from a build's
 *     output folder starts, as local.
 * @param datacenterId Datacenter ID. On the default layout, setting it splits the 10 worker bits 5+5.
 * @param minWorkerId Lowest worker ID that the hostname strategy or a shared store may choose.
 * @param maxWorkerId Highest worker ID that the hostname strategy or a shared store may choose. Defaults to the
 *     layout's highest.
 * @param namespace Name under which marks are kept. Applications whose IDs must not collide share one.
 * @param reserveAhead Time reserved ahead in a shared store: longer outages go unnoticed, but a crashed instance's
 *     worker ID rests longer. Defaults to 5m, or 30s for a pool under 256.
 * @param acquireTimeout How long start-up tries to claim a worker ID from a shared store.
 * @param randomSequenceStart Whether each tick's sequence starts at a random low value, so that IDs spread over
 *     shards at low traffic.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record SnowflakeProperties(
        @DefaultValue("" + SnowflakeProperties.ENABLED) Boolean enabled,
        @Nullable String strategy,
        @Nullable Integer datacenterId,

        @DefaultValue("" + Defaults.MIN_WORKER_ID) Integer minWorkerId,
        @Nullable Integer maxWorkerId,
        @DefaultValue(Defaults.NAMESPACE) String namespace,

        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration reserveAhead,

        @DurationUnit(ChronoUnit.SECONDS) @DefaultValue(Defaults.ACQUIRE_TIMEOUT_SECONDS + "s")
        Duration acquireTimeout,

        @DefaultValue("" + Defaults.RANDOM_SEQUENCE_START) Boolean randomSequenceStart,
        @DefaultValue Layout layout,
        @DefaultValue Clock clock,
        @DefaultValue Reclaim reclaim)
        implements OwnProperties {

    static final boolean ENABLED = true;

    IdLayout toLayout() {
        return datacenterId == null ? layout.toLayout() : Layouts.withDatacenter(layout.toLayout());
    }

    /** A builder with these settings, except for the layout, the strategy and the state directory. */
    SnowflakeGenerator.Builder toBuilder() {
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                .namespace(namespace)
                .minWorkerId(minWorkerId)
                .acquireTimeout(acquireTimeout)
                .randomSequenceStart(randomSequenceStart)
                .maxBorrow(clock.maxBorrow())
                .maxRollback(clock.maxRollback())
                .maxWait(clock.maxWait())
                .reclaimGrace(reclaim.grace());
        ifSet(reclaim.whenEmpty()).to(builder::reclaimWhenEmpty);
        ifSet(datacenterId).to(builder::datacenterId);
        ifSet(maxWorkerId).to(builder::maxWorkerId);
        ifSet(reserveAhead).to(builder::reserveAhead);
        return builder;
    }

    /** Boot 3 maps a null unless it is told not to, and Boot 4 has removed {@code whenNonNull}. */
    private static <T> PropertyMapper.Source<T> ifSet(@Nullable T value) {
        return PropertyMapper.get().from(value).when(Objects::nonNull);
    }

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
            @KeyTraits(mistakenAs = "layout") @DefaultValue("twitter")
            Preset preset,

            @KeyTraits(mistakenAs = "twepoch") @Nullable String epoch,
            @Nullable Duration tick,
            @Nullable Integer timestampBits,
            @Nullable Integer datacenterBits,
            @Nullable Integer workerBits,
            @Nullable Integer sequenceBits) {

        IdLayout toLayout() {
            IdLayout.Builder builder = preset.layout.toBuilder();
            ifSet(epoch).to(text -> builder.epoch(Epochs.parse(text)));
            ifSet(tick).to(builder::tick);
            ifSet(timestampBits).to(builder::timestampBits);
            ifSet(datacenterBits).to(builder::datacenterBits);
            ifSet(workerBits).to(builder::workerBits);
            ifSet(sequenceBits).to(builder::sequenceBits);
            return builder.build();
        }
    }

    enum Preset {
        TWITTER(IdLayout.TWITTER),
        DISCORD(IdLayout.DISCORD),
        INSTAGRAM(IdLayout.INSTAGRAM),
        SONYFLAKE(IdLayout.SONYFLAKE),
        JAVASCRIPT(IdLayout.JAVASCRIPT);

        @SuppressWarnings("ImmutableEnumChecker") // A layout is immutable.
        private final IdLayout layout;

        Preset(IdLayout layout) {
            this.layout = layout;
        }
    }

    /**
     * How far IDs may differ from the clock.
     *
     * @param maxBorrow How far a burst may run ahead of the clock before callers wait.
     * @param maxRollback Largest step back of the clock that callers do not notice.
     * @param maxWait How long a call waits for a clock that is too far behind, or for a shared store.
     */
    record Clock(
            @DefaultValue(Defaults.MAX_BORROW_MILLIS + "ms") Duration maxBorrow,

            @DefaultValue(Defaults.MAX_ROLLBACK_SECONDS + "s")
            Duration maxRollback,

            @DefaultValue(Defaults.MAX_WAIT_SECONDS + "s") Duration maxWait) {}

    /**
     * What happens when a shared store has lost writes.
     *
     * @param grace How long nobody claims a worker ID after a loss, so that the holders can write their marks back.
     * @param whenEmpty Whether an empty namespace counts as wiped, so that a first start waits for the grace too.
     *     Defaults to true only for a store that forgets in ordinary use.
     */
    record Reclaim(
            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue(Defaults.RECLAIM_GRACE_SECONDS + "s")
            Duration grace,

            @Nullable Boolean whenEmpty) {}
}
