package io.github.snowflakeid.internal.issue;

/** What {@link Rules} say about one reading of the lead, the cursor, the window and the clock. */
enum Verdict {
    /** An ID may be issued. */
    ISSUE,
    /** Another thread has recorded a newer reading of the clock, so this one says nothing. */
    READ_AGAIN,
    /** The next tick is further ahead than may be borrowed. */
    TICK_NOT_DUE,
    /** The next tick is past the end of the window. */
    NO_WINDOW,
    /** The clock is further behind than {@code max-rollback} excuses. */
    CLOCK_BEHIND,
    /** The clock is before the layout's epoch, or the layout has run out. */
    CLOCK_OUT_OF_RANGE,
    CLOSED
}
