package io.github.snowflakeid.internal.local;

import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.run.Platform.Job;

/** Decides when a window is extended before it ends. It watches the cursor, so callers do nothing to report their use. */
final class Prefetch {

    /** Most applications make a call every few seconds, and none of those should wait for the file. */
    private static final long IN_USE_MILLIS = 45_000;

    private static final long CLOCK_MARGIN_MILLIS = 80;
    private static final long CURSOR_MARGIN_MILLIS = 50;

    private final Settings settings;
    private final Cursor cursor;

    private boolean on;
    private long seen;
    private long movedAt;

    Prefetch(Settings settings, Cursor cursor) {
        this.settings = settings;
        this.cursor = cursor;
    }

    /** A caller has run out of window. */
    void begin() {
        on = true;
        movedAt = settings.platform().uptimeMillis();
    }

    void end() {
        on = false;
    }

    /** The milliseconds until a window that ends at the mark should be extended, or {@link Job#IDLE}. */
    long dueIn(long mark) {
        if (!on) {
            return Job.IDLE;
        }
        long uptime = settings.platform().uptimeMillis();
        long last = cursor.lastTick();
        movedAt = last == seen ? movedAt : uptime;
        seen = last;
        long now = settings.clock().millis();
        // A clock that jumped ahead is followed only for a caller, since it may be corrected before one comes.
        on = uptime - movedAt < IN_USE_MILLIS && now - mark < Reservation.AHEAD_MILLIS;
        long slack = mark - Math.max(now + CLOCK_MARGIN_MILLIS, cursorMillis() + CURSOR_MARGIN_MILLIS);
        boolean canGrow = mark < settings.bits().endOf(settings.bits().lastTick());
        return on && canGrow ? Math.max(0, Math.min(slack, Reservation.WINDOW_MILLIS)) : Job.IDLE;
    }

    /** The time that an extension should reach. */
    long target() {
        return Math.max(
                settings.clock().millis() + Reservation.AHEAD_MILLIS, cursorMillis() + Reservation.WINDOW_MILLIS);
    }

    private long cursorMillis() {
        return settings.bits().startOf(cursor.lastTick());
    }
}
