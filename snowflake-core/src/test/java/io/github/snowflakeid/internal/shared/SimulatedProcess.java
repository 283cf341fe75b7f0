package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.run.Platform;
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
    int lossesAtStepStart;

    private final Simulation world;
    private final Settings settings;
    private final SnowflakeGenerator generator;
    private final List<Long> readings = new ArrayList<>();
    private final SimulatedStore.View view;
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
        view = world.store.viewOf(this);
        generator = Internals.generator(builder, this, (checked, cursor) -> {
            windows = SharedWindows.start(checked, view, cursor);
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
            // A reclaim can move a window above the mark of a host whose clock is ahead.
            Simulation.check(
                    clockStepped || world.store.losses.count > 0,
                    "a clock that never stepped back was blamed: " + refused.getMessage());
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

    long wakeAt() {
        return wakeAt;
    }

    /** Gives the background thread a turn, unless it is parked or has been preempted. */
    void runIfDue() {
        if (!running && world.time >= wakeAt && job != null) {
            running = true;
            long idleMillis = runChecked();
            job = idleMillis == Job.DONE ? null : job;
            wakeAt = world.time + idleMillis;
            running = false;
        }
    }

    /** If the holder's mark was forgotten, one step that succeeds must open a grace and mend it. */
    private long runChecked() {
        int node = windows.window().node();
        boolean forgotten = node >= 0 && world.store.mark(node) < windowEnd(node);
        long failures = windows.failures();
        int marksWritten = world.store.marksWritten;
        lossesAtStepStart = world.store.losses.count;
        view.beginStep();
        long idleMillis = job.runDue();
        boolean succeeded = view.requests > 0 && idleMillis != Job.DONE && windows.failures() == failures;
        boolean undisturbed = world.store.losses.count == lossesAtStepStart
                && world.store.marksWritten == marksWritten + view.marksWritten;
        if (forgotten && succeeded && undisturbed) {
            Simulation.check(view.sawGrace, "a loss opened no grace");
            Simulation.check(world.store.mark(node) >= windowEnd(node), "a forgotten mark was not written back");
        }
        return idleMillis;
    }

    /** The last millisecond of this process's window on the node, or 0. */
    long windowEnd(int node) {
        Window window = windows.window();
        return node >= 0 && window.node() == node ? settings.bits().endOf(window.lastTick()) : 0;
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
