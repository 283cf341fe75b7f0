package io.github.snowflakeid;

import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;

/** One application instance: the real issuer and protocol on a clock of its own, with no threads. */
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

    long skew;
    boolean cutOff;

    private final Simulation world;
    private final Settings settings;
    private final SharedMarks marks;
    private final Issuer issuer;
    private final List<Long> readings = new ArrayList<>();
    private Runnable release = () -> {};
    private boolean stepping;
    private boolean closed;
    private long due;
    private long highestReturned = -1;

    SimulatedProcess(Simulation world, SnowflakeGenerator.Builder builder, long skew) {
        this.world = world;
        this.skew = skew;
        settings = builder.clock(this).settings(this);
        Cursor cursor = new Cursor(settings.layout());
        WindowSource source = new Keeper();
        marks = new SharedMarks(settings, world.store.viewOf(this), cursor, source, SILENT);
        issuer = new Issuer(settings, cursor, source);
    }

    /** False if refused. */
    boolean call(int count) {
        long before = highestReturned;
        int firstReading = readings.size();
        long[] ids;
        try {
            ids = count == 1 ? new long[] {issuer.nextId()} : issuer.nextIds(count);
        } catch (IdGenerationException refused) {
            return false;
        }
        var clock = readings.subList(firstReading, readings.size()).stream()
                .mapToLong(Long::longValue)
                .summaryStatistics();
        IdLayout layout = settings.layout();
        for (long id : ids) {
            Simulation.check(id > before, "an ID was not above an earlier one");
            long tick = id >>> layout.timeShift();
            Simulation.check(tick >= layout.tickAt(clock.getMin()), "an ID was behind the clock");
            Simulation.check(
                    layout.startOf(tick) <= clock.getMax() + settings.maxRollback() + settings.maxBorrow(),
                    "an ID was too far ahead");
            world.record(this, id);
            before = id;
        }
        highestReturned = Math.max(highestReturned, before);
        return true;
    }

    void step() {
        if (stepping || closed) {
            return;
        }
        stepping = true;
        try {
            due = world.time + marks.step();
        } catch (WorkerUnavailableException | UncheckedIOException failure) {
            due = world.time + SharedMarks.RETRY_MILLIS;
        }
        stepping = false;
        release.run();
    }

    void stepIfDue() {
        if (world.time >= due) {
            step();
        }
    }

    void close() {
        issuer.close();
    }

    @Override
    public long millis() {
        // Not while it is being built.
        if (issuer != null) {
            world.preempt();
        }
        long now = world.time + skew;
        readings.add(now);
        if (issuer != null) {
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
            stepIfDue();
        } else {
            world.stepSurvivors();
        }
    }

    @Override
    public int random(int bound) {
        return world.random.nextInt(bound);
    }

    /** Stands for the background thread. */
    private final class Keeper extends WindowSource {

        Keeper() {
            super(SimulatedProcess.this.settings);
        }

        @Override
        void request(long tick, long millis) {
            due = world.time;
            if (!world.faulty) {
                step();
            }
        }

        @Override
        String recovery() {
            return "restart";
        }

        @Override
        void close(long lastTick) {
            closed = true;
            release = () -> {
                try {
                    marks.release(lastTick);
                } catch (UncheckedIOException failure) {
                    // The worker ID rests, as after a crash.
                }
            };
            if (!stepping) {
                release.run();
            }
        }
    }
}
