package io.github.snowflakeid;

/** The clock is further behind the IDs already issued, or reserved, than {@code snowflake.clock.max-rollback} allows. */
public final class ClockMovedBackwardsException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    /**
     * Creates a refusal.
     *
     * @param message by how much the clock is behind, and until when
     */
    public ClockMovedBackwardsException(String message) {
        super(message);
    }

    /**
     * Creates a refusal whose two parts a failure report shows apart.
     *
     * @param problem what happened
     * @param fix what to do
     */
    public ClockMovedBackwardsException(String problem, String fix) {
        super(problem, fix, null);
    }
}
