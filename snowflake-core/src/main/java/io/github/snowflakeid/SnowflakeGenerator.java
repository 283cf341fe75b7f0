package io.github.snowflakeid;

import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.Layouts;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.host.HostClaim;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Issuer;
import io.github.snowflakeid.internal.issue.Refusals;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.SourceKeeper;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.local.FileWindows;
import io.github.snowflakeid.internal.local.MemoryWindows;
import io.github.snowflakeid.internal.local.StateDirectory;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.internal.shared.SharedWindows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Snowflake ID generator. It needs no Spring:
 *
 * <pre>{@code
 * try (SnowflakeGenerator ids = SnowflakeGenerator.builder().workerId(7).stateDirectory(directory).build()) {
 *     long id = ids.nextId();
 * }
 * }</pre>
 *
 * <p>It issues only inside a window of time that a store has recorded for its worker ID, so no clock, pause or crash
 * can repeat an ID among generators that share that store. No call waits without a limit, and an interrupted thread is
 * served and keeps its flag.
 */
public final class SnowflakeGenerator implements IdGenerator, AutoCloseable {

    private final IdLayout layout;
    private final Settings settings;
    private final Issuer issuer;
    private final @Nullable Integer fixedWorkerId;

    @SuppressWarnings("UnusedVariable") // Nothing else holds it strongly.
    private final SourceKeeper keeper;

    SnowflakeGenerator(IdLayout layout, Settings settings, SourceKeeper keeper, @Nullable Integer fixedWorkerId) {
        this.fixedWorkerId = fixedWorkerId;
        this.layout = layout;
        this.settings = settings;
        this.keeper = keeper;
        issuer = keeper.start();
    }

    /** {@return a builder with the defaults of the {@code snowflake.*} properties, but no state directory} */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public long nextId() {
        return issuer.nextId();
    }

    @Override
    public long[] nextIds(int count) {
        return issuer.nextIds(count);
    }

    /** {@return the layout that decodes this generator's IDs} */
    public IdLayout layout() {
        return layout;
    }

    /** {@return the present state} Asking uses up no ID and calls no shared store. */
    public GeneratorStatus status() {
        return GeneratorReading.of(settings, issuer);
    }

    /**
     * Tells whether this generator, or one with the same settings on another host, could issue under a worker ID.
     *
     * @param workerId a worker ID in this generator's datacenter
     * @return whether it is the fixed worker ID or, with any other strategy, in the pool
     */
    public boolean canTake(int workerId) {
        return fixedWorkerId != null
                ? workerId == fixedWorkerId
                : workerId >= settings.minWorkerId() && workerId <= settings.maxWorkerId();
    }

    /**
     * Reads the pool from the shared store, and waits up to 5 seconds for it.
     *
     * @return every worker ID that has been used, in order; none unless the strategy is a {@link MarkStore}
     * @throws IdGenerationException if the store fails or does not answer
     */
    public List<WorkerStatus> workers() {
        return issuer.source().workers();
    }

    /** Stops issuing, then gives back the unused part of the window. Waits a few seconds at most; repeatable. */
    @Override
    public void close() {
        issuer.close();
    }

    /** Builds a generator. Errors name each setting by its {@code snowflake.*} property. */
    public static final class Builder {

        private static final Duration DAY = Duration.ofDays(1);

        private IdLayout layout = IdLayout.TWITTER;
        private @Nullable WorkerIdStrategy strategy;
        private @Nullable Integer datacenterId;
        private int minWorkerId = Defaults.MIN_WORKER_ID;
        private @Nullable Integer maxWorkerId;
        private InstantSource clock = InstantSource.system();
        private Duration maxBorrow = Duration.ofMillis(Defaults.MAX_BORROW_MILLIS);
        private Duration maxRollback = Duration.ofSeconds(Defaults.MAX_ROLLBACK_SECONDS);
        private Duration maxWait = Duration.ofSeconds(Defaults.MAX_WAIT_SECONDS);
        private @Nullable Duration reserveAhead;
        private Duration acquireTimeout = Duration.ofSeconds(Defaults.ACQUIRE_TIMEOUT_SECONDS);
        private boolean randomSequenceStart = Defaults.RANDOM_SEQUENCE_START;
        private String namespace = Defaults.NAMESPACE;
        private @Nullable Path stateDirectory;
        private boolean isDefaultDirectory;
        private Duration reclaimGrace = Duration.ofSeconds(Defaults.RECLAIM_GRACE_SECONDS);
        private @Nullable Boolean reclaimWhenEmpty;
        private String applicationName = "";
        private Log log = Log.DEFAULT;
        private @Nullable WorkerIdStrategy neighbour;

        private Builder() {}

        /** Sets the layout. The default is {@link IdLayout#TWITTER}. */
        public Builder layout(IdLayout layout) {
            this.layout = Objects.requireNonNull(layout, "layout");
            return this;
        }

        /**
         * Sets the datacenter ID. If the layout has 10 worker bits and no datacenter bits, as the default has, this
         * splits them 5+5; decode with {@link SnowflakeGenerator#layout}.
         */
        public Builder datacenterId(int datacenterId) {
            this.datacenterId = datacenterId;
            return this;
        }

        /**
         * Short for {@code strategy(WorkerIdStrategy.fixed(workerId))}.
         */
        public Builder workerId(int workerId) {
            return strategy(WorkerIdStrategy.fixed(workerId));
        }

        /**
         * Sets where the worker ID comes from. This or {@link #workerId} is required. A {@link MarkStore} stays
         * yours to close.
         */
        public Builder strategy(WorkerIdStrategy strategy) {
            this.strategy = Objects.requireNonNull(strategy, "strategy");
            return this;
        }

        /**
         * Names the strategy of instances that may still run beside this one, and that do not use its store. If that is
         * {@link WorkerIdStrategy#automatic()} or {@link WorkerIdStrategy#hostname()}, a claim avoids the worker IDs of
         * this host and of hosts that are numbered like it, as long as others are free.
         */
        public Builder beside(WorkerIdStrategy others) {
            neighbour = Objects.requireNonNull(others, "others");
            return this;
        }

        /** Sets the low end of the pool that a host name or a store chooses from. The default is 0. */
        public Builder minWorkerId(int minWorkerId) {
            this.minWorkerId = minWorkerId;
            return this;
        }

        /**
         * Sets the high end of the pool that a host name or a store chooses from. The default is the layout's highest.
         */
        public Builder maxWorkerId(int maxWorkerId) {
            this.maxWorkerId = maxWorkerId;
            return this;
        }

        /** Sets the clock. The default is the system's. */
        public Builder clock(InstantSource clock) {
            this.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /** Sets how far a burst may run ahead of the clock before callers wait. The default is 250 ms. */
        public Builder maxBorrow(Duration maxBorrow) {
            this.maxBorrow =
                    SettingException.inRange("clock.max-borrow", maxBorrow, Duration.ZERO, Settings.LONGEST_LEAD);
            return this;
        }

        /** Sets the largest step back of the clock that callers do not notice. The default is 10 s. */
        public Builder maxRollback(Duration maxRollback) {
            this.maxRollback =
                    SettingException.inRange("clock.max-rollback", maxRollback, Duration.ZERO, Settings.LONGEST_LEAD);
            return this;
        }

        /** Sets how long a call waits for a clock that is too far behind, or for a shared store. The default is 1 s. */
        public Builder maxWait(Duration maxWait) {
            this.maxWait = SettingException.inRange("clock.max-wait", maxWait, Duration.ZERO, DAY);
            return this;
        }

        /**
         * Sets how much time is reserved in a shared store. An outage of four fifths of it goes unnoticed, and a
         * crashed instance's worker ID rests for up to all of it. The default is 5 minutes, or 30 s for a pool under
         * 256.
         */
        public Builder reserveAhead(Duration reserveAhead) {
            this.reserveAhead = SettingException.inRange(
                    "reserve-ahead", reserveAhead, Duration.ofMillis(100), Settings.LONGEST_LEAD);
            return this;
        }

        /** Sets how long {@link #build} tries to claim a worker ID from a shared store. The default is 30 s. */
        public Builder acquireTimeout(Duration acquireTimeout) {
            this.acquireTimeout =
                    SettingException.inRange("acquire-timeout", acquireTimeout, Duration.ofMillis(1), DAY);
            return this;
        }

        /**
         * Sets how long nobody claims a worker ID after a shared store has lost writes, so that the holders can write
         * their marks back. It does not count against {@link #acquireTimeout}. The default is 10 s.
         */
        public Builder reclaimGrace(Duration reclaimGrace) {
            this.reclaimGrace = SettingException.inRange("reclaim.grace", reclaimGrace, Duration.ZERO, DAY);
            return this;
        }

        /**
         * Sets whether an empty namespace counts as wiped, so that a first start waits for {@link #reclaimGrace} too.
         * By default it does only for a store that {@link MarkStore#isForgetful}.
         */
        public Builder reclaimWhenEmpty(boolean reclaimWhenEmpty) {
            this.reclaimWhenEmpty = reclaimWhenEmpty;
            return this;
        }

        /**
         * Sets the name that a shared store records for operators, beside the host and the process ID. The default is
         * empty.
         */
        public Builder applicationName(String applicationName) {
            this.applicationName = Objects.requireNonNull(applicationName, "applicationName");
            return this;
        }

        /**
         * Sets whether a tick's sequence starts at a random low value, so that {@code id % n} spreads at low traffic.
         * The default is true.
         */
        public Builder randomSequenceStart(boolean randomSequenceStart) {
            this.randomSequenceStart = randomSequenceStart;
            return this;
        }

        /**
         * Sets the name under which marks are kept. IDs are unique only within a namespace. Give up to 64 letters,
         * digits and {@code ._-}. The default is {@code default}.
         */
        public Builder namespace(String namespace) {
            if (!namespace.matches("[A-Za-z0-9._-]{1,64}")) {
                throw new SettingException(
                        "namespace", namespace, "not a valid name.", "Use 1 to 64 letters, digits, '.', '_' or '-'.");
            }
            this.namespace = namespace;
            return this;
        }

        /**
         * Sets where a fixed or hashed worker ID keeps its mark. With no directory, two processes with one worker ID,
         * or a restart on an earlier clock, can repeat IDs. The directory is created if it is missing, and if it is
         * unusable, {@link #build} fails.
         */
        public Builder stateDirectory(Path stateDirectory) {
            this.stateDirectory = Objects.requireNonNull(stateDirectory, "stateDirectory");
            isDefaultDirectory = false;
            return this;
        }

        /**
         * Keeps the mark in a private folder under {@code java.io.tmpdir}, as the starter does. If that is unusable,
         * {@link #build} warns and goes on without it.
         */
        public Builder defaultStateDirectory() {
            stateDirectory = StateDirectory.defaultPath();
            isDefaultDirectory = true;
            return this;
        }

        /**
         * Sets where warnings go. The JDK's own logging drops what is logged once the JVM has begun to shut down. The
         * default is the JDK's logger with this class's name.
         */
        public Builder logger(System.Logger logger) {
            log = new Log(Objects.requireNonNull(logger, "logger"));
            return this;
        }

        /**
         * Takes a worker ID and a first window.
         *
         * @return a generator, ready to issue
         * @throws IllegalArgumentException if a setting cannot work
         * @throws IdGenerationException if no worker ID could be had, or its mark is far ahead of the clock
         */
        public SnowflakeGenerator build() {
            if (strategy == null) {
                throw new SettingException("The generator has no worker ID.", "Call workerId(...) or strategy(...).");
            }
            Settings settings = settings(Platform.JVM);
            checkLifetime(settings);
            Cursor cursor = new Cursor(settings.bits());
            WorkerIdStrategy chosen = strategy;
            StateDirectory directory = directory();
            return new SnowflakeGenerator(
                    actualLayout(),
                    settings,
                    new SourceKeeper(
                            settings,
                            cursor,
                            () -> open(chosen, settings, cursor, directory),
                            !(chosen instanceof MarkStore)),
                    chosen instanceof LocalStrategy.Fixed fixed ? fixed.workerId() : null);
        }

        private static WindowSource open(
                WorkerIdStrategy strategy, Settings settings, Cursor cursor, @Nullable StateDirectory directory) {
            if (strategy instanceof MarkStore store) {
                return SharedWindows.start(settings, store, cursor).awaitClaim();
            }
            if (strategy instanceof AutomaticStrategy automatic) {
                HostClaim claim = automatic.claim(settings, directory);
                try {
                    return openLocal(claim.workerId(), settings, cursor, directory)
                            .watchedBy(claim);
                } catch (RuntimeException e) {
                    claim.ended(-1);
                    throw e;
                }
            }
            return openLocal(((LocalStrategy) strategy).workerId(settings), settings, cursor, directory);
        }

        private static WindowSource openLocal(
                int workerId, Settings settings, Cursor cursor, @Nullable StateDirectory directory) {
            return directory == null
                    ? MemoryWindows.open(settings, settings.node(workerId), cursor)
                    : FileWindows.open(settings, settings.node(workerId), cursor, directory);
        }

        IdLayout actualLayout() {
            return datacenterId == null ? layout : Layouts.withDatacenter(layout);
        }

        Settings settings(Platform platform) {
            IdLayout actual = actualLayout();
            int highest = (1 << actual.workerBits()) - 1;
            int max =
                    SettingException.inRange("max-worker-id", maxWorkerId == null ? highest : maxWorkerId, 0, highest);
            int min = SettingException.inRange("min-worker-id", minWorkerId, 0, max);
            int datacenter = SettingException.inRange(
                    "datacenter-id", datacenterId == null ? 0 : datacenterId, 0, (1 << actual.datacenterBits()) - 1);
            Duration reserve = reserveAhead != null ? reserveAhead : Duration.ofSeconds(max - min + 1 < 256 ? 30 : 300);
            return new Settings(
                    actual.bits(),
                    clock,
                    platform,
                    log,
                    namespace,
                    applicationName,
                    datacenter,
                    min,
                    max,
                    maxBorrow.toMillis(),
                    maxRollback.toMillis(),
                    maxWait.toMillis(),
                    reserve.toMillis(),
                    acquireTimeout.toMillis(),
                    reclaimGrace.toMillis(),
                    reclaimWhenEmpty != null
                            ? reclaimWhenEmpty
                            : strategy instanceof MarkStore store && store.isForgetful(),
                    randomSequenceStart,
                    neighbour instanceof AutomaticStrategy automatic
                            ? automatic.preferred(min, max, directory())
                            : neighbour instanceof HostnameHash hash ? hash.workerId(min, max) : -1);
        }

        private @Nullable StateDirectory directory() {
            return stateDirectory == null ? null : new StateDirectory(stateDirectory, isDefaultDirectory);
        }

        private void checkLifetime(Settings settings) {
            Bits bits = settings.bits();
            long now = settings.clock().millis();
            if (bits.tickAt(now) < 0 || bits.tickAt(now) > bits.lastTick()) {
                throw Refusals.clockOutOfRange(bits, now);
            }
            if (bits.endOf(bits.lastTick()) - now < Duration.ofDays(731).toMillis()) {
                log.warn("The ID layout runs out at " + layout.exhaustedAt() + ", within two years. Move to one"
                        + " with more snowflake.layout.timestamp-bits before then.");
            }
        }
    }
}
