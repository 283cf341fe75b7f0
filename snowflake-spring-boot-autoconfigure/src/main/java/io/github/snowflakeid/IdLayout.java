package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How an ID's bits divide into timestamp, datacenter, worker and sequence. Immutable. */
public final class IdLayout {

    /** The default: 1 ms ticks from 2010-11-04; time 41, worker 10, sequence 12. */
    public static final IdLayout TWITTER = new IdLayout(1288834974657L, 1, 41, 0, 10, 12, true);

    /** 1 ms ticks from 2015-01-01; time 41, datacenter 5, worker 5, sequence 12. */
    public static final IdLayout DISCORD = new IdLayout(1420070400000L, 1, 41, 5, 5, 12, true);

    /** 1 ms ticks from 2011-08-24; time 40, worker 13, sequence 10. Ends in 2046. */
    public static final IdLayout INSTAGRAM = new IdLayout(1314220021721L, 1, 40, 0, 13, 10, true);

    /** 10 ms ticks from 2014-09-01; time 39, sequence 8, worker 16, in that order. */
    public static final IdLayout SONYFLAKE = new IdLayout(1409529600000L, 10, 39, 0, 16, 8, false);

    /** 1 ms ticks from 2025-01-01; time 40, worker 6, sequence 7. Every ID is below 2^53. */
    public static final IdLayout JAVASCRIPT = new IdLayout(1735689600000L, 1, 40, 0, 6, 7, true);

    private final long epochMillis;
    private final long tickMillis;
    private final int timestampBits;
    private final int datacenterBits;
    private final int workerBits;
    private final int sequenceBits;
    private final boolean sequenceLowest;

    private IdLayout(
            long epochMillis,
            long tickMillis,
            int timestampBits,
            int datacenterBits,
            int workerBits,
            int sequenceBits,
            boolean sequenceLowest) {
        this.epochMillis = epochMillis;
        this.tickMillis = tickMillis;
        this.timestampBits = timestampBits;
        this.datacenterBits = datacenterBits;
        this.workerBits = workerBits;
        this.sequenceBits = sequenceBits;
        this.sequenceLowest = sequenceLowest;
    }

    /** {@return a builder that starts from {@link #TWITTER}} */
    public static Builder builder() {
        return TWITTER.toBuilder();
    }

    /** {@return a builder that starts from this layout and keeps its field order} */
    public Builder toBuilder() {
        return new Builder(this);
    }

    /** {@return the time of timestamp 0} */
    public Instant epoch() {
        return Instant.ofEpochMilli(epochMillis);
    }

    /** {@return the unit of the timestamp} */
    public Duration tick() {
        return Duration.ofMillis(tickMillis);
    }

    /** {@return the width of the timestamp} */
    public int timestampBits() {
        return timestampBits;
    }

    /** {@return the width of the datacenter ID} */
    public int datacenterBits() {
        return datacenterBits;
    }

    /** {@return the width of the worker ID} */
    public int workerBits() {
        return workerBits;
    }

    /** {@return the width of the sequence} */
    public int sequenceBits() {
        return sequenceBits;
    }

    /** {@return the first instant that the timestamp cannot hold} */
    public Instant exhaustedAt() {
        return Instant.ofEpochMilli(startOf(lastTick() + 1));
    }

    /**
     * Splits an ID into its fields.
     *
     * @param id an ID of this layout
     * @return its fields
     * @throws IllegalArgumentException if it is negative or has more bits than the layout
     */
    public IdParts decode(long id) {
        requireNotNegative(id);
        long tick = id >>> timeShift();
        if (tick > lastTick()) {
            throw new IllegalArgumentException(Messages.of(
                    id + " has more bits than the layout (" + this + ").", "Decode it with the layout that made it."));
        }
        int node = (int) ((id & nodeMask()) >>> nodeShift());
        int sequence = (int) ((id & sequenceMask()) >>> sequenceShift());
        return new IdParts(Instant.ofEpochMilli(startOf(tick)), node >>> workerBits, workerOf(node), sequence);
    }

    /**
     * With {@link #maxIdAt}, turns a time range into a primary-key range.
     *
     * @param time a time within the layout's life
     * @return the smallest ID of the tick that holds it
     * @throws IllegalArgumentException if it is before the epoch, or not before {@link #exhaustedAt}
     */
    public long minIdAt(Instant time) {
        if (time.isBefore(epoch()) || !time.isBefore(exhaustedAt())) {
            throw new IllegalArgumentException(Messages.of(
                    "The layout has no IDs at " + time + ".",
                    "Give a time from " + epoch() + " and before " + exhaustedAt() + "."));
        }
        return tickAt(time.toEpochMilli()) << timeShift();
    }

    /**
     * With {@link #minIdAt}, turns a time range into a primary-key range.
     *
     * @param time a time within the layout's life
     * @return the largest ID of the tick that holds it
     * @throws IllegalArgumentException if it is before the epoch, or not before {@link #exhaustedAt}
     */
    public long maxIdAt(Instant time) {
        return minIdAt(time) | nodeMask() | sequenceMask();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IdLayout that
                && workerBits == that.workerBits
                && signature().equals(that.signature());
    }

    @Override
    public int hashCode() {
        return signature().hashCode() * 31 + workerBits;
    }

    @Override
    public String toString() {
        String node = (datacenterBits > 0 ? "datacenter " + datacenterBits + ", " : "") + "worker " + workerBits;
        String sequence = "sequence " + sequenceBits;
        return "epoch " + epoch() + ", tick " + tickMillis + " ms, bits: time " + timestampBits + ", "
                + (sequenceLowest ? node + ", " + sequence : sequence + ", " + node);
    }

    /** Stored format: equal for layouts that can share marks. Datacenter and worker count as one node number. */
    String signature() {
        String node = "n" + (datacenterBits + workerBits);
        String sequence = "s" + sequenceBits;
        return epochMillis + "-" + tickMillis + "ms-t" + timestampBits
                + (sequenceLowest ? node + sequence : sequence + node);
    }

    long tickMillis() {
        return tickMillis;
    }

    long tickAt(long millis) {
        return tickMillis == 1 ? millis - epochMillis : Math.floorDiv(millis - epochMillis, tickMillis);
    }

    long startOf(long tick) {
        return epochMillis + tick * tickMillis;
    }

    /** The last millisecond of a tick. */
    long endOf(long tick) {
        return startOf(tick + 1) - 1;
    }

    long lastTick() {
        return (1L << timestampBits) - 1;
    }

    int timeShift() {
        return datacenterBits + workerBits + sequenceBits;
    }

    int nodeShift() {
        return sequenceLowest ? sequenceBits : 0;
    }

    int sequenceShift() {
        return sequenceLowest ? 0 : datacenterBits + workerBits;
    }

    long nodeMask() {
        return ((1L << (datacenterBits + workerBits)) - 1) << nodeShift();
    }

    long sequenceMask() {
        return ((1L << sequenceBits) - 1) << sequenceShift();
    }

    int workerOf(int node) {
        return node & ((1 << workerBits) - 1);
    }

    static void requireNotNegative(long id) {
        if (id < 0) {
            throw new IllegalArgumentException(
                    Messages.of(id + " is not an ID.", "Give a number that is not negative."));
        }
    }

    /** Builds a layout of at most 63 bits. */
    public static final class Builder {

        private static final Instant YEAR_10000 = Instant.ofEpochSecond(253_402_300_800L);

        private final IdLayout base;
        private Instant epoch;
        private Duration tick;
        private int timestampBits;
        private int datacenterBits;
        private int workerBits;
        private int sequenceBits;

        private Builder(IdLayout base) {
            this.base = base;
            epoch = base.epoch();
            tick = base.tick();
            timestampBits = base.timestampBits;
            datacenterBits = base.datacenterBits;
            workerBits = base.workerBits;
            sequenceBits = base.sequenceBits;
        }

        /**
         * Sets the time of timestamp 0.
         *
         * @param epoch not before 1970; rounded down to a millisecond
         * @return this builder
         */
        public Builder epoch(Instant epoch) {
            this.epoch = Objects.requireNonNull(epoch, "epoch");
            return this;
        }

        /**
         * Sets the unit of the timestamp.
         *
         * @param tick whole milliseconds, up to a minute
         * @return this builder
         */
        public Builder tick(Duration tick) {
            this.tick = Objects.requireNonNull(tick, "tick");
            return this;
        }

        /**
         * Sets the width of the timestamp.
         *
         * @param bits at least 1
         * @return this builder
         */
        public Builder timestampBits(int bits) {
            timestampBits = bits;
            return this;
        }

        /**
         * Sets the width of the datacenter ID.
         *
         * @param bits at most 30 together with the worker bits
         * @return this builder
         */
        public Builder datacenterBits(int bits) {
            datacenterBits = bits;
            return this;
        }

        /**
         * Sets the width of the worker ID.
         *
         * @param bits at most 30 together with the datacenter bits
         * @return this builder
         */
        public Builder workerBits(int bits) {
            workerBits = bits;
            return this;
        }

        /**
         * Sets the width of the sequence.
         *
         * @param bits 1 to 30
         * @return this builder
         */
        public Builder sequenceBits(int bits) {
            sequenceBits = bits;
            return this;
        }

        /**
         * Builds the layout.
         *
         * @return the layout
         * @throws IllegalArgumentException if a value is out of range, or the fields need more than 63 bits
         */
        public IdLayout build() {
            SettingException.inRange("layout.timestamp-bits", timestampBits, 1, 62);
            SettingException.inRange("layout.datacenter-bits", datacenterBits, 0, 30);
            SettingException.inRange("layout.worker-bits", workerBits, 0, 30 - datacenterBits);
            SettingException.inRange("layout.sequence-bits", sequenceBits, 1, 30);
            int total = timestampBits + datacenterBits + workerBits + sequenceBits;
            if (total > 63) {
                throw new SettingException(
                        "snowflake.layout.timestamp-bits (" + timestampBits + "), snowflake.layout.datacenter-bits ("
                                + datacenterBits + "), snowflake.layout.worker-bits (" + workerBits
                                + ") and snowflake.layout.sequence-bits (" + sequenceBits + ") add up to " + total
                                + " bits; an ID has 63.",
                        "Take " + (total - 63) + " away.");
            }
            SettingException.inRange("layout.tick", tick, Duration.ofMillis(1), Duration.ofMinutes(1));
            if (tick.toNanos() % 1_000_000 != 0) {
                throw new SettingException("layout.tick", tick, "not whole milliseconds.", "Round it.");
            }
            if (epoch.isBefore(Instant.EPOCH) || !epoch.isBefore(YEAR_10000)) {
                throw new SettingException("layout.epoch", epoch, "out of range.", "Use a time between 1970 and now.");
            }
            // Keeps every sum of times in the generator within a long.
            int mostBits = Long.numberOfLeadingZeros(tick.toMillis()) - 2;
            SettingException.inRange("layout.timestamp-bits", timestampBits, 1, mostBits);
            return new IdLayout(
                    epoch.toEpochMilli(),
                    tick.toMillis(),
                    timestampBits,
                    datacenterBits,
                    workerBits,
                    sequenceBits,
                    base.sequenceLowest);
        }
    }
}
