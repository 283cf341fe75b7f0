package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A store that keeps what it acknowledged, and otherwise does its worst: with leases as etcd, or without as a table. */
final class SimulatedStore {

    /** One instance serves for all, because filling in stack traces would take most of the simulation's time. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final RuntimeException LOST = new WorkerUnavailableException("A request or its reply was lost.");

    private final Simulation world;
    private final boolean hasLeases;
    private final Map<String, String> entries = new TreeMap<>();
    private final Map<String, SimulatedProcess> owners = new TreeMap<>();
    private final List<Supplier<?>> lateWrites = new ArrayList<>();

    SimulatedStore(Simulation world, boolean hasLeases) {
        this.world = world;
        this.hasLeases = hasLeases;
    }

    MarkStore viewOf(SimulatedProcess process) {
        return hasLeases ? new LeasedView(process) : new View(process);
    }

    void expireSomeLease() {
        owners.remove("owners/" + world.random.nextInt(3));
    }

    void applySomeLateWrite() {
        if (!lateWrites.isEmpty()) {
            Object unused =
                    lateWrites.remove(world.random.nextInt(lateWrites.size())).get();
        }
    }

    void calmDown(List<SimulatedProcess> survivors) {
        while (!lateWrites.isEmpty()) {
            applySomeLateWrite();
        }
        owners.values().retainAll(survivors);
    }

    long mark(int node) {
        String text = entries.get("marks/" + node);
        return text == null ? 0 : Long.parseLong(text, text.indexOf('=') + 1, text.indexOf(" token"), 10);
    }

    long highestMark() {
        return IntStream.range(0, 3).mapToLong(this::mark).max().orElseThrow();
    }

    private boolean replace(String key, String expected, String value) {
        if (!Objects.equals(entries.get(key), expected)) {
            return false;
        }
        entries.put(key, value);
        world.checkMarks();
        return true;
    }

    private class View implements MarkStore {

        final SimulatedProcess process;

        View(SimulatedProcess process) {
            this.process = process;
        }

        @Override
        public Map<String, String> readAll(String namespace) {
            return send(() -> {
                Map<String, String> all = new HashMap<>(entries);
                owners.keySet().forEach(key -> all.put(key, "alive"));
                return all;
            });
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            return send(() -> replace(key, expected, value));
        }

        <T> T send(Supplier<T> request) {
            world.preempt();
            int fate = !world.faulty ? 99 : process.cutOff ? 0 : world.random.nextInt(100);
            if (fate >= 4 && fate < 10) {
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

    private final class LeasedView extends View implements MarkStore.Lease {

        private int lease;

        LeasedView(SimulatedProcess process) {
            super(process);
        }

        @Override
        public Optional<Lease> newLease(String namespace) {
            return Optional.of(this);
        }

        @Override
        public Duration renewalInterval() {
            return Duration.ofMillis(600);
        }

        @Override
        public boolean acquire(String ownerKey, String key, String expected, String mark) {
            int used = lease;
            return send(() -> used == lease
                    && !owners.containsKey(ownerKey)
                    && replace(key, expected, mark)
                    && owners.put(ownerKey, process) == null);
        }

        @Override
        public void renew(String ownerKey, String key, String mark) {
            int used = lease;
            send(() -> used == lease && mark.equals(entries.get(key)) && owners.putIfAbsent(ownerKey, process) == null);
        }

        @Override
        public void revoke() {
            int used = lease;
            send(() -> used == lease && ++lease > 0 && owners.values().removeIf(process::equals));
        }
    }
}
