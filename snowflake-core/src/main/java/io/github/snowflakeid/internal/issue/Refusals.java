package io.github.snowflakeid.internal.issue;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.WorkerUnavailableException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The words for each reason to refuse a call. */
public final class Refusals {

    private Refusals() {}

    public static ClockMovedBackwardsException clockBehind(Settings settings, long now, long behind, String recovery) {
        return new ClockMovedBackwardsException(
                "The clock (" + Instant.ofEpochMilli(now) + ") is " + behind + " ms behind the IDs already issued or"
                        + " reserved, more than snowflake.clock.max-rollback (" + settings.maxRollback()
                        + " ms) allows. IDs are refused until "
                        + Instant.ofEpochMilli(now + behind - settings.maxRollback()) + ".",
                "Correct the clock, or wait. If it is right now and was ahead before, " + recovery + ".");
    }

    public static IdGenerationException clockOutOfRange(Bits bits, long now) {
        String clock = "The clock (" + Instant.ofEpochMilli(now) + ")";
        String epoch = "snowflake.layout.epoch (" + Instant.ofEpochMilli(bits.epochMillis()) + ")";
        return bits.tickAt(now) < 0
                ? new IdGenerationException(
                        clock + " is before " + epoch + ".", "Correct the clock, or use an epoch in the past.", null)
                : new IdGenerationException(
                        clock + " has reached the end of the layout: snowflake.layout.timestamp-bits ("
                                + bits.timestampBits() + ") from " + epoch + " run out at "
                                + Instant.ofEpochMilli(bits.startOf(bits.lastTick() + 1)) + ".",
                        "Correct the clock, or move to a layout with more timestamp bits.",
                        null);
    }

    static IdGenerationException clockStalled(long now, long waited) {
        return new IdGenerationException(
                "No tick came free in " + waited + " ms; the clock reads " + Instant.ofEpochMilli(now) + ".",
                "Use a clock that advances. If it does, demand exceeds the layout's rate: raise"
                        + " snowflake.layout.sequence-bits.",
                null);
    }

    static WorkerUnavailableException noWindow(@Nullable IdGenerationException failure) {
        String problem = "No worker ID is reserved for the present time. ";
        return failure != null
                ? because(problem, failure)
                : new WorkerUnavailableException(
                        problem + "The store of marks has not answered, or is locked.",
                        "Check the store. Calls succeed again as soon as it answers.",
                        null);
    }

    /** A refusal that begins with its own words, and goes on with the problem and the fix of its cause. */
    public static WorkerUnavailableException because(String opening, IdGenerationException cause) {
        return new WorkerUnavailableException(
                opening + cause.problem(), cause.fix().orElse("Check the store."), cause);
    }

    static WorkerUnavailableException closed() {
        return new WorkerUnavailableException(
                "The ID generator is closed.", "Close it only after everything that uses it has stopped.", null);
    }
}
