package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * One seeded schedule of faults against the real counter, on one thread. Every read of the wall clock, store call and
 * wait may run other events before it returns, which stands for preemption and for pauses of any length.
 */
final class CounterSimulation {

    /** A day, a month and a year end here. */
    static final long MIDNIGHT = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

    final Random random;
    final SimulatedEntries store = new SimulatedEntries(this);
    final Reset reset;
    final boolean zonesDiffer;
    final int oneFaultIn;
    long time;
    long start;
    boolean faulty = true;

    private final List<SimulatedInstance> instances = new ArrayList<>();
    private final Set<String> texts = new HashSet<>();
    private final int preemption;
    private int depth;

    /** The job catches whatever a store call throws, so a failure within one is kept until the event is over. */
    private Throwable failure;

    CounterSimulation(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        reset = pick(Reset.NEVER, Reset.DAILY, Reset.DAILY, Reset.MONTHLY, Reset.YEARLY);
        zonesDiffer = random.nextInt(3) == 0;
        oneFaultIn = pick(4, 8, 30);
        preemption = pick(0, 3, 10, 25);
        time = MIDNIGHT - pick(2_000, 30_000, 200_000);
        start = pick(0, 1, 1_000);
    }

    /** Returns every text issued. */
    Set<String> run() {
        for (int count = pick(1, 2, 2, 3); count > 0; count--) {
            instances.add(new SimulatedInstance(this));
        }
        for (int i = 0; i < 200 && failure == null; i++) {
            event();
        }
        if (failure == null) {
            checkThatServiceReturns();
        }
        if (failure != null) {
            throw new AssertionError(failure.toString(), failure);
        }
        return texts;
    }

    void preempt() {
        if (faulty && !instances.isEmpty() && depth < 3 && random.nextInt(100) < (preemption >> depth)) {
            depth++;
            for (int events = 1 + random.nextInt(5); events > 0; events--) {
                event();
            }
            depth--;
        }
    }

    private void event() {
        try {
            strike(random.nextInt(instances.size()));
        } catch (RuntimeException e) {
            failure = failure == null ? e : failure;
        }
    }

    private void strike(int slot) {
        SimulatedInstance instance = instances.get(slot);
        int die = random.nextInt(100);
        if (die < 42) {
            int calls = pick(1, 1, 1, 6);
            while (calls > 0 && instance.call()) {
                calls--;
            }
        } else if (die < 60) {
            instance.runIfDue();
        } else if (die < 70) {
            time += random.nextInt(pick(30, 1_000, 6_000, 70_000));
        } else if (die < 79) {
            instance.skew = MIDNIGHT - time + pick(1, 2_000, 240_000, 86_400_000) * pick(-1, 1);
        } else if (die < 87) {
            store.applySomeLateWrite();
        } else if (die < 90) {
            instance.cutOff = !instance.cutOff && random.nextBoolean();
        } else if (die < 91) {
            start += pick(1, 7, 100);
        } else {
            // A clean stop or a crash. Either way, its last calls and writes may still be under way.
            if (die < 98) {
                instance.close();
            }
            instances.set(slot, new SimulatedInstance(this));
        }
    }

    /** With no restart, and with the clocks as wrong as the faults left them. */
    private void checkThatServiceReturns() {
        faulty = false;
        time += 1_000;
        for (int round = 0; round < 25; round++) {
            instances.forEach(SimulatedInstance::call);
            store.applySomeLateWrite();
        }
        instances.forEach(SimulatedInstance::close);
    }

    void record(String text, String period, long number) {
        check(texts.add(text), "a text repeated");
        store.issued(period, number);
    }

    void check(boolean holds, String otherwise) {
        if (!holds && failure == null) {
            failure = new AssertionError(otherwise);
        }
    }

    @SafeVarargs
    final <T> T pick(T... values) {
        return values[random.nextInt(values.length)];
    }
}
