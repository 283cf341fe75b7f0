package io.github.snowflakeid.testing;

import io.github.snowflakeid.internal.run.Platform;

/** Simulated time: a wait moves the clock, so its length can be asserted exactly. */
public final class ScriptedPlatform implements Platform {

    public final ScriptedClock clock = new ScriptedClock();
    public long waited;
    public int parks;
    public boolean clockRuns = true;

    @Override
    public long uptimeMillis() {
        return waited;
    }

    @Override
    public void park(long nanos) {
        long millis = (nanos + 999_999) / 1_000_000;
        parks++;
        waited += millis;
        clock.move(clockRuns ? millis : 0);
    }

    @Override
    public void sleep(long millis) {}

    @Override
    public int random(int bound) {
        return 0;
    }
}
