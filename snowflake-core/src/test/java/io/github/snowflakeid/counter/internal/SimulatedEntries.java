package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.MarkStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** A store that loses requests and replies and applies writes late, but keeps what it wrote. */
final class SimulatedEntries {

    /** One instance serves for all, because filling in stack traces would take most of the simulation's time. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final RuntimeException LOST = new IllegalStateException("A request or its reply was lost.");

    int giveBacks;
    int landedLate;

    private final CounterSimulation world;
    private final Map<String, String> entries = new HashMap<>();
    private final Map<String, Long> highestIssued = new HashMap<>();
    private final List<Supplier<?>> lateWrites = new ArrayList<>();

    SimulatedEntries(CounterSimulation world) {
        this.world = world;
    }

    MarkStore viewOf(SimulatedInstance instance) {
        return new MarkStore() {
            @Override
            public Map<String, String> readAll(String namespace) {
                return send(instance, false, () -> new HashMap<>(entries));
            }

            @Override
            public boolean compareAndSet(String namespace, String key, String expected, String value) {
                return send(instance, true, () -> write(key, expected, value));
            }
        };
    }

    void applySomeLateWrite() {
        if (!lateWrites.isEmpty()) {
            Object written =
                    lateWrites.remove(world.random.nextInt(lateWrites.size())).get();
            landedLate += written.equals(true) ? 1 : 0;
        }
    }

    void issued(String period, long number) {
        highestIssued.merge(period, number, Math::max);
        checkEntry(period);
    }

    private boolean write(String key, String expected, String value) {
        if (!Objects.equals(entries.get(key), expected)) {
            return false;
        }
        entries.put(key, value);
        if (value.startsWith("snowflake-counter/")) {
            giveBacks += nextOf(value) < nextOf(expected) ? 1 : 0;
            checkEntry(key);
        }
        return true;
    }

    /** This finds a repeat that luck with the schedule would have hidden. */
    private void checkEntry(String period) {
        world.check(
                nextOf(entries.get(period)) > highestIssued.getOrDefault(period, -1L),
                "an entry is not above a number in use");
    }

    private static long nextOf(String entry) {
        return entry == null ? 0 : Long.parseLong(entry, entry.indexOf('=') + 1, entry.indexOf(" token"), 10);
    }

    private <T> T send(SimulatedInstance instance, boolean writes, Supplier<T> request) {
        world.preempt();
        int fate = !world.faulty ? 99 : instance.cutOff ? 0 : world.random.nextInt(world.oneFaultIn * 15);
        if (writes && fate >= 4 && fate < 10) {
            lateWrites.add(request);
        }
        T reply = fate >= 10 ? request.get() : null;
        world.preempt();
        if (fate < 15) {
            throw LOST;
        }
        return reply;
    }
}
