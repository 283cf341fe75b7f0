package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.Platform;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Settings;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;

/** One application instance: the real generator and its background job on a clock of its own, with no threads. */
final class SimulatedProcess implements Platform, InstantSource {

    private static final System.Logger SILENT = new System.Logger() {
        @Override
        public String getName() {
            return "silent";
        }

        @Override
        public boolean isLoggable(Level level) {
            return false;
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {}

        @Override
        public void log(Level level, ResourceBundle bundle, String format, Object... values) {}
    };

    private long skew;
    boolean cutOff;

    private final Simulation world;
    private final Settings settings;
    private final SnowflakeGenerator generator;
    private final List<Long> readings = new ArrayList<>();
    private SharedWindows windows;
    private Job job;
    private boolean running;
    private boolean clockStepped;
    private long wakeAt;
    private long highestReturned = -1;

    SimulatedProcess(Simulation world, SnowflakeGenerator.Builder builder, long skew) {
        this.world = world;
        this.skew = skew;
        settings = Internals.settings(builder.clock(this).logger(SILENT), this);
        generator = Internals.generator(builder, this, (checked, cursor) -> {
            windows = SharedWindows.start(checked, world.store.viewOf(this), cursor);
            return windows;
        });
    }

    long skew() {
        return skew;
    }

    void setSkew(long next) {
        clockStepped |= next < skew;
        skew = next;
    }

    /** False if refused. */
    boolean call(int count) {
        long before = highestReturned;
        int firstReading = readings.size();
        long[] ids;
        try {
            ids = count == 1 ? new long[] {generator.nextId()} : generator.nextIds(count);
        } catch (ClockMovedBackwardsException refused) {
            Simulation.check(clockStepped, "a clock that never stepped back was blamed: " + refused.getMessage());
            return false;
        } catch (IdGenerationException refused) {
            Simulation.check(world.faulty, "service did not return: " + refused.getMessage());
            return false;
        }
        var clock = readings.subList(firstReading, readings.size()).stream()
                .mapToLong(Long::longValue)
                .summaryStatistics();
        Bits bits = settings.bits();
        for (long id : ids) {
            Simulation.check(id > before, "an ID was not above an earlier one");
            long tick = bits.tickOf(id);
            Simulation.check(tick >= bits.tickAt(clock.getMin()), "an ID was behind the clock");
            Simulation.check(
                    bits.startOf(tick) <= clock.getMax() + settings.maxRollback() + settings.maxBorrow(),
                    "an ID was too far ahead");
            world.record(this, id);
            before = id;
        }
        highestReturned = Math.max(highestReturned, before);
        return true;
    }

    /** Wakes the background job, as a caller who wants a window does. */
    void hurry() {
        windows.request(0, 0);
        runIfDue();
    }

    /** Gives the background thread a turn, unless it is parked or has been preempted. */
    void runIfDue() {
        if (!running && world.time >= wakeAt && job != null) {
            running = true;
            long idleMillis = job.runDue();
            job = idleMillis == Job.DONE ? null : job;
            wakeAt = world.time + idleMillis;
            running = false;
        }
    }

    @Override
    public Runnable start(String name, Job started) {
        job = started;
        return () -> {
            wakeAt = world.time;
            // Once the faults have stopped, a woken thread runs at once.
            if (!world.faulty) {
                runIfDue();
            }
        };
    }

    void close() {
        generator.close();
    }

    @Override
    public long millis() {
        // Not while it is being built.
        if (generator != null) {
            world.preempt();
        }
        long now = world.time + skew;
        readings.add(now);
        if (generator != null) {
            world.preempt();
        }
        return now;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis());
    }

    @Override
    public long uptimeMillis() {
        return world.time;
    }

    @Override
    public void park(long nanos) {
        world.time += 1 + nanos / 1_000_000;
        if (world.faulty) {
            runIfDue();
        } else {
            world.runSurvivors();
        }
    }

    @Override
    public int random(int bound) {
        return world.random.nextInt(bound);
    }
}
