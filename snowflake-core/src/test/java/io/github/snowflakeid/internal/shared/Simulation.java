package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.shared.SimulatedStore.Kind;
import io.github.snowflakeid.testing.ScriptedClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * One seeded schedule of faults against the real generator, on one thread. Every clock read, store call and
 * wait may run other events before it returns, which stands for preemption and for pauses of any length.
 */
final class Simulation {

    final Random random;
    final SimulatedStore store;
    final long grace;
    final int oneFaultIn;

    /** Whether reservations are long enough for holders to postpone extending during a grace. */
    final boolean outlastsAGrace;

    long time = ScriptedClock.START;
    boolean faulty = true;

    private final IdLayout layout;
    private final Bits bits;
    private final boolean forgets;
    private final boolean steadyClocks;
    private final int poolSize;
    private final List<SimulatedProcess> processes = new ArrayList<>();
    private final Set<Long> ids = new HashSet<>();
    private final Map<Long, SimulatedProcess> userOfTick = new HashMap<>();
    private final Map<Integer, Long> highestUsed = new HashMap<>();
    private final int preemption;
    private int depth;

    Simulation(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        store = new SimulatedStore(
                this, List.of(Kind.LEASES, Kind.CLOCK, Kind.BARE).get((int) pick(0, 0, 1, 2)));
        forgets = random.nextInt(5) < 2;
        outlastsAGrace = forgets && random.nextInt(4) > 0;
        grace = pick(300, 1_000);
        oneFaultIn = (int) pick(8, 30);
        layout = (random.nextBoolean() ? IdLayout.TWITTER : IdLayout.SONYFLAKE)
                .toBuilder()
                        .tick(Duration.ofMillis(pick(1, 1, 10, 250)))
                        .sequenceBits((int) pick(1, 2, 4))
                        .build();
        bits = Internals.bits(layout);
        steadyClocks = random.nextInt(4) == 0;
        poolSize = (int) pick(1, 1, 2, 3);
        preemption = (int) pick(0, 3, 10, 25);
    }

    /** Returns every ID issued. */
    Set<Long> run() {
        for (int i = 0; i < poolSize + 1 + random.nextInt(2); i++) {
            processes.add(newProcess());
        }
        for (int i = 0; i < 300; i++) {
            event();
        }
        checkThatServiceReturns();
        return ids;
    }

    void preempt() {
        if (faulty && depth < 3 && random.nextInt(100) < (preemption >> depth)) {
            depth++;
            for (int events = 1 + random.nextInt(5); events > 0; events--) {
                event();
            }
            depth--;
        }
    }

    private void event() {
        int slot = random.nextInt(processes.size());
        SimulatedProcess process = processes.get(slot);
        int die = random.nextInt(100);
        if (die < 36) {
            process.call(random.nextInt(4) == 0 ? 1 + random.nextInt(20) : 1);
        } else if (die < 62) {
            process.hurry();
        } else if (die < 76) {
            time += random.nextInt((int) pick(3, 30, 300, 2_000));
        } else if (die < 82) {
            long step = steadyClocks ? 0 : pick(1, 40, 1_500) * pick(-1, 1);
            process.setSkew(Math.max(-3_000, Math.min(3_000, process.skew() + step)));
        } else if (die < 87) {
            store.expireSomeLease();
        } else if (die == 87 && forgets) {
            store.forget();
        } else if (die < 92) {
            store.applySomeLateWrite();
        } else if (die < 94) {
            process.cutOff = !process.cutOff;
        } else {
            // A clean stop or a crash. Either way, its last calls and writes may still be under way.
            if (die < 98) {
                process.close();
            }
            processes.set(slot, newProcess());
        }
    }

    private SimulatedProcess newProcess() {
        return new SimulatedProcess(
                this,
                SnowflakeGenerator.builder()
                        .layout(layout)
                        .maxWorkerId(poolSize - 1)
                        .reserveAhead(Duration.ofMillis(outlastsAGrace ? 9_000 : pick(100, 500, 2_000)))
                        .reclaimGrace(Duration.ofMillis(grace))
                        .reclaimWhenEmpty(forgets && random.nextBoolean())
                        .maxBorrow(Duration.ofMillis(pick(0, 5, 250)))
                        .maxRollback(Duration.ofMillis(pick(0, 1_000, 10_000)))
                        .maxWait(Duration.ofMillis(pick(0, 20)))
                        .randomSequenceStart(random.nextInt(4) == 0),
                pick(0, 0, -700, 700));
    }

    /** With no restart, once the faults stop and the marks of the dead have passed. */
    private void checkThatServiceReturns() {
        faulty = false;
        List<SimulatedProcess> survivors = processes.subList(0, poolSize);
        store.calmDown(survivors);
        survivors.forEach(process -> process.setSkew(0));
        // A process that has yet to claim may be waiting up to 8 s to try again.
        survivors.forEach(SimulatedProcess::runIfDue);
        long retriedBy =
                survivors.stream().mapToLong(SimulatedProcess::wakeAt).max().orElseThrow();
        check(retriedBy <= time + 8_500, "a process waits too long to try again");
        long calmBy = Math.max(Math.max(time, retriedBy), store.highestMark()) + (forgets ? 8_000 : 3_000);
        while (time < calmBy) {
            survivors.forEach(SimulatedProcess::runIfDue);
            time += 50;
        }
        for (int round = 0; round < 5; round++) {
            for (SimulatedProcess process : survivors) {
                survivors.forEach(SimulatedProcess::runIfDue);
                check(process.call(1), "service did not return");
            }
        }
    }

    /** Keeps the other survivors' reservations alive while one waits. */
    void runSurvivors() {
        processes.subList(0, poolSize).forEach(SimulatedProcess::runIfDue);
    }

    void record(SimulatedProcess process, long id) {
        int node = bits.nodeOf(id);
        if (!store.losses.isCovered(node)) {
            return;
        }
        check(ids.add(id), "an ID repeated");
        check(
                userOfTick.computeIfAbsent(bits.compose(bits.tickOf(id), bits.nodeOf(id), 0), tick -> process)
                        == process,
                "two generators shared a tick");
        highestUsed.merge(node, bits.endOf(bits.tickOf(id)), Math::max);
        checkMarks();
    }

    void checkMarks() {
        highestUsed.forEach((node, used) -> check(
                store.losses.mayLackItsMark(node) || store.mark(node) >= used, "a tick in use is above its mark"));
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    long pick(long... values) {
        return values[random.nextInt(values.length)];
    }
}
