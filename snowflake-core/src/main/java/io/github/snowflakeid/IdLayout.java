package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Bits;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How an ID's bits divide into timestamp, datacenter, worker and sequence. Immutable. */
public final class IdLayout {

    /** The default: 1 ms ticks from 2010-11-04; time 41, worker 10, sequence 12. */
    public static final IdLayout TWITTER = new IdLayout(new Bits(1288834974657L, 1, 41, 0, 10, 12, true));

    /** 1 ms ticks from 2015-01-01; time 41, datacenter 5, worker 5, sequence 12. */
    public static final IdLayout DISCORD = new IdLayout(new Bits(1420070400000L, 1, 41, 5, 5, 12, true));

    /** 1 ms ticks from 2011-08-24; time 40, worker 13, sequence 10. Ends in 2046. */
    public static final IdLayout INSTAGRAM = new IdLayout(new Bits(1314220021721L, 1, 40, 0, 13, 10, true));

    /** 10 ms ticks from 2014-09-01; time 39, sequence 8, worker 16, in that order. */
    public static final IdLayout SONYFLAKE = new IdLayout(new Bits(1409529600000L, 10, 39, 0, 16, 8, false));

    /** 1 ms ticks from 2025-01-01; time 40, worker 6, sequence 7. Every ID is below 2^53. */
    public static final IdLayout JAVASCRIPT = new IdLayout(new Bits(1735689600000L, 1, 40, 0, 6, 7, true));

    private final Bits bits;

    private IdLayout(Bits bits) {
        this.bits = bits;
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
        return Instant.ofEpochMilli(bits.epochMillis());
    }

    /** {@return the unit of the timestamp} */
    public Duration tick() {
        return Duration.ofMillis(bits.tickMillis());
    }

    /** {@return the width of the timestamp} */
    public int timestampBits() {
        return bits.timestampBits();
    }

    /** {@return the width of the datacenter ID} */
    public int datacenterBits() {
        return bits.datacenterBits();
    }

    /** {@return the width of the worker ID} */
    public int workerBits() {
        return bits.workerBits();
    }

    /** {@return the width of the sequence} */
    public int sequenceBits() {
        return bits.sequenceBits();
    }

    /** {@return the first instant that the timestamp cannot hold} */
    public Instant exhaustedAt() {
        return Instant.ofEpochMilli(bits.startOf(bits.lastTick() + 1));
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
        long tick = bits.tickOf(id);
        if (tick > bits.lastTick()) {
            throw new IllegalArgumentException(Messages.of(
                    id + " has more bits than the layout (" + this + ").", "Decode it with the layout that made it."));
        }
        int node = bits.nodeOf(id);
        int sequence = bits.sequenceOf(id);
        return new IdParts(
                Instant.ofEpochMilli(bits.startOf(tick)), node >>> bits.workerBits(), bits.workerOf(node), sequence);
    }

    /**
     * Joins fields into an ID, as the inverse of {@link #decode}. It reserves nothing, so give it a worker ID that no
     * generator uses.
     *
     * @param parts the fields; the timestamp is rounded down to its tick
     * @return the ID
     * @throws IllegalArgumentException if a field does not fit, or the time is outside the layout
     */
    public long encode(IdParts parts) {
        Instant time = parts.timestamp();
        if (time.isBefore(epoch()) || !time.isBefore(exhaustedAt())) {
            throw new IllegalArgumentException(Messages.of(
                    "The time " + time + " is outside the layout (" + this + ").",
                    "Give a time from " + epoch() + " and before " + exhaustedAt() + "."));
        }
        int node = bits.node(
                fitting("datacenter ID", parts.datacenterId(), bits.datacenterBits()),
                fitting("worker ID", parts.workerId(), bits.workerBits()));
        return bits.compose(
                bits.tickAt(time.toEpochMilli()), node, fitting("sequence", parts.sequence(), bits.sequenceBits()));
    }

    private int fitting(String field, int value, int width) {
        if (value >>> width != 0) {
            throw new IllegalArgumentException(Messages.of(
                    "The " + field + " " + value + " does not fit the layout (" + this + ").",
                    "Give 0 to " + ((1 << width) - 1) + "."));
        }
        return value;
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
        return bits.tickAt(time.toEpochMilli()) << bits.timeShift();
    }

    /**
     * With {@link #minIdAt}, turns a time range into a primary-key range.
     *
     * @param time a time within the layout's life
     * @return the largest ID of the tick that holds it
     * @throws IllegalArgumentException if it is before the epoch, or not before {@link #exhaustedAt}
     */
    public long maxIdAt(Instant time) {
        return minIdAt(time) | ((1L << bits.timeShift()) - 1);
    }

    /** {@return {@link #minIdAt}, but for a time outside the layout, such as a user's date, that of the nearest tick} */
    public long clampedMinIdAt(Instant time) {
        return minIdAt(clamp(time));
    }

    /** {@return {@link #maxIdAt}, but for a time outside the layout, such as a user's date, that of the nearest tick} */
    public long clampedMaxIdAt(Instant time) {
        return maxIdAt(clamp(time));
    }

    private Instant clamp(Instant time) {
        return time.isBefore(epoch())
                ? epoch()
                : time.isBefore(exhaustedAt()) ? time : exhaustedAt().minusMillis(1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IdLayout that && bits.equals(that.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        String node = (bits.datacenterBits() > 0 ? "datacenter " + bits.datacenterBits() + ", " : "") + "worker "
                + bits.workerBits();
        String sequence = "sequence " + bits.sequenceBits();
        return "epoch " + epoch() + ", tick " + bits.tickMillis() + " ms, bits: time " + bits.timestampBits() + ", "
                + (bits.sequenceLowest() ? node + ", " + sequence : sequence + ", " + node);
    }

    Bits bits() {
        return bits;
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
            timestampBits = base.timestampBits();
            datacenterBits = base.datacenterBits();
            workerBits = base.workerBits();
            sequenceBits = base.sequenceBits();
        }

        /** Sets the time of timestamp 0, which is not before 1970 and is rounded down to a millisecond. */
        public Builder epoch(Instant epoch) {
            this.epoch = Objects.requireNonNull(epoch, "epoch");
            return this;
        }

        /** Sets the unit of the timestamp, in whole milliseconds up to a minute. */
        public Builder tick(Duration tick) {
            this.tick = Objects.requireNonNull(tick, "tick");
            return this;
        }

        /** Sets the width of the timestamp to at least 1. */
        public Builder timestampBits(int bits) {
            timestampBits = bits;
            return this;
        }

        /** Sets the width of the datacenter ID to at most 30 together with the worker bits. */
        public Builder datacenterBits(int bits) {
            datacenterBits = bits;
            return this;
        }

        /** Sets the width of the worker ID to at most 30 together with the datacenter bits. */
        public Builder workerBits(int bits) {
            workerBits = bits;
            return this;
        }

        /** Sets the width of the sequence, from 1 to 30 bits. */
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
            return new IdLayout(new Bits(
                    epoch.toEpochMilli(),
                    tick.toMillis(),
                    timestampBits,
                    datacenterBits,
                    workerBits,
                    sequenceBits,
                    base.bits.sequenceLowest()));
        }
    }
}
