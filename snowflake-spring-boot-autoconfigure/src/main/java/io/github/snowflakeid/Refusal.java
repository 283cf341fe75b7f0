package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The causes for which a call is refused, and the words for each. */
enum Refusal {
    CLOCK_MOVED_BACKWARDS,
    CLOCK_OUT_OF_RANGE,
    CLOCK_STALLED,
    WORKER_UNAVAILABLE,
    CLOSED;

    static ClockMovedBackwardsException clockBehind(Settings settings, long now, long behind, String recovery) {
        return new ClockMovedBackwardsException(Messages.of(
                "The clock (" + Instant.ofEpochMilli(now) + ") is " + behind + " ms behind the IDs already issued or"
                        + " reserved, more than snowflake.clock.max-rollback (" + settings.maxRollback()
                        + " ms) allows. IDs are refused until "
                        + Instant.ofEpochMilli(now + behind - settings.maxRollback()) + ".",
                "Correct the clock, or wait. If it is right now and was ahead before, " + recovery + "."));
    }

    static IdGenerationException clockOutOfRange(IdLayout layout, long now) {
        String clock = "The clock (" + Instant.ofEpochMilli(now) + ")";
        return new IdGenerationException(
                layout.tickAt(now) < 0
                        ? Messages.of(
                                clock + " is before snowflake.layout.epoch (" + layout.epoch() + ").",
                                "Correct the clock, or use an epoch in the past.")
                        : Messages.of(
                                clock + " has reached the end of the layout: snowflake.layout.timestamp-bits ("
                                        + layout.timestampBits() + ") from snowflake.layout.epoch (" + layout.epoch()
                                        + ") run out at " + layout.exhaustedAt() + ".",
                                "Correct the clock, or move to a layout with more timestamp bits."));
    }

    static IdGenerationException clockStalled(long now, long waited) {
        return new IdGenerationException(Messages.of(
                "No tick came free in " + waited + " ms; the clock reads " + Instant.ofEpochMilli(now) + ".",
                "Use a clock that advances. If it does, demand exceeds the layout's rate: raise"
                        + " snowflake.layout.sequence-bits."));
    }

    static WorkerUnavailableException noWindow(@Nullable IdGenerationException failure) {
        String problem = "No worker ID is reserved for the present time. ";
        return new WorkerUnavailableException(
                failure != null
                        ? problem + failure.getMessage()
                        : Messages.of(
                                problem + "The store of marks has not answered, or is locked.",
                                "Check the store. Calls succeed again as soon as it answers."),
                failure);
    }

    static WorkerUnavailableException closed() {
        return new WorkerUnavailableException(
                Messages.of("The ID generator is closed.", "Close it only after everything that uses it has stopped."));
    }
}
