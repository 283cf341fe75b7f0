package io.github.snowflakeid.counter;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.internal.CounterRegistry;
import io.github.snowflakeid.counter.internal.CounterSettings;
import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.TextFormats;
import io.github.snowflakeid.internal.run.Platform;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes counters, and runs one background thread for each store in which they reserve numbers.
 *
 * <pre>{@code
 * try (IdCounters counters = new IdCounters(store)) {
 *     IdCounter tickets = counters.builder("ticket").format("T-{number:6}").build();
 *     String text = tickets.nextText();
 * }
 * }</pre>
 */
public final class IdCounters implements AutoCloseable {

    /** When a counter begins again at its start. */
    public enum Reset {
        /** It never does. */
        NEVER,
        /** At midnight. */
        DAILY,
        /** On the first of each month. */
        MONTHLY,
        /** On the first of January. */
        YEARLY
    }

    private final Supplier<MarkStore> defaultStore;
    private final String namespace;
    private final Log log;
    private final InstantSource defaultClock;
    private final TextFormats formats = new TextFormats();
    private final CounterRegistry registry;

    /**
     * Creates an instance for the namespace {@code default}.
     *
     * @param store where numbers are reserved; close it after this
     */
    public IdCounters(MarkStore store) {
        this(() -> store, Defaults.NAMESPACE, Log.DEFAULT, InstantSource.system());
    }

    /**
     * Creates an instance that opens nothing until a counter is built.
     *
     * @param store asked for each counter that has no store of its own
     * @param namespace counters of one name share their numbers only within one namespace
     * @param logger where warnings go
     * @param clock the clock of each counter that is not given its own
     */
    public IdCounters(Supplier<MarkStore> store, String namespace, System.Logger logger, InstantSource clock) {
        this(store, namespace, new Log(logger), clock);
    }

    private IdCounters(Supplier<MarkStore> store, String namespace, Log log, InstantSource clock) {
        this.defaultClock = Objects.requireNonNull(clock, "clock");
        this.defaultStore = store;
        this.namespace = CounterSettings.requireName("namespace", namespace);
        this.log = log;
        registry = new CounterRegistry(Platform.JVM, formats);
    }

    /**
     * Starts to build a counter.
     *
     * @param name up to 200 characters of any kind; case matters
     * @return a builder with the defaults of {@code snowflake.counters.<name>.*}
     */
    public Builder builder(String name) {
        return new Builder(CounterSettings.requireName("counter's name", name));
    }

    /**
     * {@return a live, read-only view of each counter's state, by name} Its {@code get} looks at that counter alone.
     * Asking uses up no number and calls no store. A counter that the application has not held for ten minutes is left
     * out until it is built again.
     */
    public Map<String, CounterStatus> status() {
        return registry.status();
    }

    /** Stops every counter, then gives back the numbers that are unused. Waits a few seconds at most; repeatable. */
    @Override
    public void close() {
        registry.close();
        formats.clear();
    }

    /** Builds a counter. Errors name each setting by its {@code snowflake.counters.<name>.*} property. */
    public final class Builder {

        private final String name;
        private long start = Defaults.COUNTER_START;
        private Reset reset = Reset.NEVER;
        private ZoneId zone = ZoneId.of(Defaults.COUNTER_ZONE);
        private String format = Defaults.COUNTER_FORMAT;
        private @Nullable Long minBlock;
        private long maxBlock = Defaults.COUNTER_MAX_BLOCK;
        private InstantSource clock = defaultClock;
        private Duration acquireTimeout = Duration.ofSeconds(Defaults.ACQUIRE_TIMEOUT_SECONDS);
        private boolean patient;
        private boolean mustExist;
        private @Nullable MarkStore store;

        private Builder(String name) {
            this.name = name;
        }

        /**
         * Sets the lowest number of each period. Raising it skips ahead, and lowering it does nothing. The default is
         * 1.
         */
        public Builder start(long start) {
            this.start = start;
            return this;
        }

        /**
         * Sets when the counter begins again. It cannot change once the counter has been used. The default is never.
         */
        public Builder reset(Reset reset) {
            this.reset = Objects.requireNonNull(reset, "reset");
            return this;
        }

        /** Sets the time zone of resets and dates. The default is UTC. */
        public Builder zone(ZoneId zone) {
            this.zone = Objects.requireNonNull(zone, "zone");
            return this;
        }

        /**
         * Sets the form of {@link IdCounter#nextText}. If the counter resets, the date must tell its periods apart.
         * An example is <code>INV-{date:yyyyMMdd}-{number:4}</code>. The default is <code>{number}</code>.
         */
        public Builder format(String format) {
            this.format = Objects.requireNonNull(format, "format");
            return this;
        }

        /**
         * Sets the fewest numbers that one reservation takes. The default is 10, or {@link #maxBlock} if that is less.
         */
        public Builder minBlock(long minBlock) {
            this.minBlock = minBlock;
            return this;
        }

        /**
         * Sets the most numbers that one reservation takes. An instance holds at most twice as many for a period. The
         * default is a billion.
         */
        public Builder maxBlock(long maxBlock) {
            this.maxBlock = maxBlock;
            return this;
        }

        /** Sets whether to refuse a counter that its store has never seen. By default that is only logged. */
        public Builder mustExist(boolean mustExist) {
            this.mustExist = mustExist;
            return this;
        }

        /** Sets a store for this counter alone. It stays yours to close. */
        public Builder store(MarkStore store) {
            this.store = Objects.requireNonNull(store, "store");
            return this;
        }

        /** Sets the clock of resets and dates. The default is the system's. */
        public Builder clock(InstantSource clock) {
            this.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Sets how long {@link #build} tries to reserve the first numbers, even if the store is down. The default is 30
         * s, but every build after the first gives up on a store that is down after 5 s.
         */
        public Builder acquireTimeout(Duration acquireTimeout) {
            this.acquireTimeout = SettingException.inRange(
                    "acquire-timeout", acquireTimeout, Duration.ofMillis(1), Duration.ofDays(1));
            patient = true;
            return this;
        }

        /**
         * Reserves the first numbers. Building a name again with the same settings gives the same counter. Only
         * the zone may differ, and the counter then goes by the new one.
         *
         * @return a counter, which lives until its {@link IdCounters} is closed
         * @throws IllegalArgumentException if a setting cannot work
         * @throws io.github.snowflakeid.IdGenerationException if the store gives no numbers in time
         */
        public IdCounter build() {
            long least = minBlock != null ? minBlock : Math.min(Defaults.COUNTER_MIN_BLOCK, maxBlock);
            CounterSettings settings = new CounterSettings(
                    namespace, name, start, reset, zone, format, least, maxBlock, mustExist, clock, log);
            long timeout = acquireTimeout.toMillis();
            return registry.awaitStart(registry.add(settings, store, defaultStore, timeout), timeout, patient);
        }
    }
}
