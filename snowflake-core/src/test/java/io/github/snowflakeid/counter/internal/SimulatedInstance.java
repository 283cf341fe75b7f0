package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.numbering.TextFormats;
import io.github.snowflakeid.internal.run.Platform;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;

/** One application instance: the real counter and its background job on a clock of its own, with no threads. */
final class SimulatedInstance implements Platform, InstantSource, System.Logger {

    long skew;
    boolean cutOff;

    private final CounterSimulation world;
    private final CounterSettings settings;
    /** Trying the formats anew in each of thousands of instances would take minutes. */
    private static final TextFormats FORMATS = new TextFormats();

    private final CounterRegistry registry = new CounterRegistry(this, FORMATS);
    private Job thread;
    private final Counter counter;
    private final List<Long> readings = new ArrayList<>();
    private final Map<String, Long> highestReturned = new HashMap<>();
    private boolean running;
    private long wakeAt;
    private boolean done;

    SimulatedInstance(CounterSimulation world) {
        this.world = world;
        skew = world.pick(0, 0, -3_000, 3_000);
        String format = switch (world.reset) {
            case NEVER -> "all/{number}";
            case DAILY -> "{date:yyyy-MM-dd}/{number}";
            case MONTHLY -> "{date:yyyy-MM}/{number}";
            case YEARLY -> "{date:yyyy}/{number}";
        };
        String zone = world.zonesDiffer ? world.pick("UTC", "America/New_York", "Pacific/Kiritimati") : "UTC";
        long minBlock = world.pick(1, 2, 10);
        settings = new CounterSettings(
                "default",
                "invoice",
                world.pick(world.start, world.start, 1L),
                world.reset,
                ZoneId.of(zone),
                format,
                minBlock,
                minBlock * world.pick(1, 3, 100),
                false,
                this,
                new Log(this));
        counter = registry.add(settings, null, () -> world.store.viewOf(this), 5_000);
    }

    /** False if refused. */
    boolean call() {
        Map<String, Long> before = Map.copyOf(highestReturned);
        int firstReading = readings.size();
        String text;
        try {
            text = counter.nextText();
        } catch (IdGenerationException refused) {
            world.check(world.faulty, "service did not return: " + refused.getMessage());
            Throwable cause = refused.getCause();
            world.check(
                    cause == null
                            || cause.getCause() == SimulatedEntries.LOST
                            || cause.getMessage().startsWith("None came"),
                    "the job failed: " + cause);
            return false;
        }
        String period = text.substring(0, text.indexOf('/'));
        long number = Long.parseLong(text.substring(period.length() + 1));
        world.record(text, period, number);
        world.check(number > before.getOrDefault(period, -1L), "a number was not above an earlier one");
        world.check(number >= settings.start(), "a number was below the start");
        world.check(
                world.reset == Reset.NEVER
                        || readings.subList(firstReading, readings.size()).stream()
                                .map(millis -> LocalDate.ofInstant(Instant.ofEpochMilli(millis), settings.zone()))
                                .anyMatch(date -> date.toString().startsWith(period)),
                "a text had a date that the clock did not show");
        highestReturned.merge(period, number, Math::max);
        return true;
    }

    /** Gives the background thread a turn, unless it is parked or has been preempted. */
    void runIfDue() {
        if (!running && !done && world.time >= wakeAt) {
            running = true;
            long idleMillis = thread.runDue();
            done = idleMillis == Job.DONE;
            wakeAt = world.time + idleMillis;
            running = false;
        }
    }

    void close() {
        registry.close();
    }

    @Override
    public Runnable start(String name, Job started) {
        thread = started;
        return () -> wakeAt = world.time;
    }

    @Override
    public long millis() {
        preempt();
        long now = world.time + skew;
        readings.add(now);
        preempt();
        return now;
    }

    private void preempt() {
        // Not while it is being built.
        if (counter != null) {
            world.preempt();
        }
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis());
    }

    @Override
    public long uptimeMillis() {
        return world.time;
    }

    /** A wait for a job that cannot help oversleeps, so that it takes few steps to reach its limit. */
    @Override
    public void park(long nanos) {
        world.time += 1 + nanos / 1_000_000 + (world.faulty && (running || cutOff) ? 900 : 0);
        runIfDue();
        preempt();
    }

    @Override
    public int random(int bound) {
        return world.random.nextInt(bound);
    }

    @Override
    public String getName() {
        return "simulation";
    }

    @Override
    public boolean isLoggable(Level level) {
        return level == Level.ERROR;
    }

    /** The store never forgets, so a report of lost writes is a false alarm. */
    @Override
    public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
        world.check(level != Level.ERROR, "an error was logged: " + message);
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String format, Object... values) {
        log(level, bundle, format, (Throwable) null);
    }
}
