package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.internal.Defaults;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.context.annotation.Lazy;

/**
 * The generators beside the default one.
 *
 * @param generators Further generators by name, each injected with its name as a qualifier.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record GeneratorsProperties(@DefaultValue Map<String, Generator> generators) implements OwnProperties {

    /** An entry with nothing under it has the defaults. */
    Generator get(String name) {
        return generators.getOrDefault(name, new Binder(List.of()).bindOrCreate("none", Generator.class));
    }

    /**
     * One named generator. Its layout and its pool are its own, and it inherits the rest.
     *
     * @param namespace Name under which its marks are kept. Defaults to snowflake.namespace, a dot and its name.
     * @param workerId Worker ID of the static strategy. Defaults to snowflake.worker-id.
     * @param datacenterId Datacenter ID. Defaults to snowflake.datacenter-id.
     * @param minWorkerId Lowest worker ID of its pool.
     * @param maxWorkerId Highest worker ID of its pool. Defaults to its layout's highest.
     * @param reserveAhead Time reserved ahead in a shared store. Defaults to snowflake.reserve-ahead.
     */
    record Generator(
            @Nullable String namespace,
            @Nullable Integer workerId,
            @Nullable Integer datacenterId,
            @DefaultValue("" + Defaults.MIN_WORKER_ID) Integer minWorkerId,
            @Nullable Integer maxWorkerId,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration reserveAhead,
            @DefaultValue SnowflakeProperties.Layout layout,
            @DefaultValue Clock clock) {

        /** The datacenter ID is inherited because it is all that keeps two datacenters' equal worker IDs apart. */
        SnowflakeProperties over(SnowflakeProperties shared, String name) {
            return new SnowflakeProperties(
                    shared.enabled(),
                    shared.strategy(),
                    datacenterId != null ? datacenterId : shared.datacenterId(),
                    minWorkerId,
                    maxWorkerId,
                    namespace != null ? namespace : shared.namespace() + "." + name.toLowerCase(Locale.ROOT),
                    reserveAhead != null ? reserveAhead : shared.reserveAhead(),
                    shared.acquireTimeout(),
                    shared.randomSequenceStart(),
                    layout,
                    clock.over(shared.clock()),
                    shared.reclaim());
        }
    }

    /**
     * A named generator's limits, each of which defaults to the one under {@code snowflake.clock}.
     *
     * @param maxBorrow How far a burst may run ahead of the clock before callers wait.
     * @param maxRollback Largest step back of the clock that callers do not notice.
     * @param maxWait How long a call waits for a clock that is too far behind, or for a shared store.
     */
    record Clock(
            @Nullable Duration maxBorrow,
            @Nullable Duration maxRollback,
            @Nullable Duration maxWait) {

        SnowflakeProperties.Clock over(SnowflakeProperties.Clock shared) {
            return new SnowflakeProperties.Clock(
                    Objects.requireNonNullElse(maxBorrow, shared.maxBorrow()),
                    Objects.requireNonNullElse(maxRollback, shared.maxRollback()),
                    Objects.requireNonNullElse(maxWait, shared.maxWait()));
        }
    }
}
