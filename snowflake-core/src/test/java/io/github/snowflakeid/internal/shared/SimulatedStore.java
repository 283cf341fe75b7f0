package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import java.rmi.dgc.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A store that does its worst: with leases as etcd, with a clock as a table, or with neither. It forgets if told to. */
final class SimulatedStore {

    enum Kind {
        LEASES,
        CLOCK,
        BARE
    }

    /** One instance serves for all, because filling in stack traces would take most of the simulation's time. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final RuntimeException LOST = new WorkerUnavailableException("A request or its reply was lost.");

    final Losses losses = new Losses();
    int marksWritten;

    private final Simulation world;
    private final Kind kind;
    private final Map<String, String> entries = new TreeMap<>();
    private final Map<String, SimulatedProcess> owners = new TreeMap<>();
    private final List<Supplier<?>> lateWrites = new ArrayList<>();
    private final List<Map<String, String>> history = new ArrayList<>(List.of(Map.of()));
    private final Map<String, Long> graceOpenedAt = new HashMap<>();
    private long highestMark;

    SimulatedStore(Simulation world, Kind kind) {
        this.world = world;
        this.kind = kind;
    }

    View viewOf(SimulatedProcess process) {
        return kind == Kind.LEASES ? new LeasedView(process) : new View(process);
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

    /** A wipe, a restore to any earlier state, or a failover that loses the last few writes. */
    void forget() {
        int latest = history.size() - 1;
        int kept = (int)
                world.pick(0, world.random.nextInt(latest + 1), Math.max(0, latest - 1 - world.random.nextInt(4)));
        IntStream.range(0, 3).forEach(node -> losses.lose(node, mark(node)));
        losses.count++;
        entries.clear();
        entries.putAll(history.get(kept));
        history.add(history.get(kept));
        if (world.random.nextBoolean()) {
            owners.clear();
        }
    }

    void calmDown(List<SimulatedProcess> survivors) {
        while (!lateWrites.isEmpty()) {
            applySomeLateWrite();
        }
        owners.values().retainAll(survivors);
    }

    long mark(int node) {
        return untilOf(entries.get("marks/" + node));
    }

    long highestMark() {
        return highestMark;
    }

    private static long untilOf(String mark) {
        return mark == null ? 0 : Long.parseLong(mark, mark.indexOf('=') + 1, mark.indexOf(" token"), 10);
    }

    private String openGrace() {
        String grace = entries.get("grace");
        return grace != null && grace.endsWith("open") ? grace : null;
    }

    class View implements MarkStore {

        final SimulatedProcess process;

        /** The open grace that the present step has been shown, and whether it has been shown any. */
        private String knownGrace;

        boolean sawGrace;

        int requests;
        int marksWritten;

        View(SimulatedProcess process) {
            this.process = process;
        }

        /** A grace that is open when a step begins counts as known, so a step that does not look is caught. */
        void beginStep() {
            knownGrace = openGrace();
            sawGrace = false;
            requests = 0;
            marksWritten = 0;
        }

        private void showGrace() {
            knownGrace = openGrace();
            sawGrace |= knownGrace != null;
        }

        @Override
        public Map<String, String> readAll(String namespace) {
            return send(false, () -> {
                showGrace();
                Map<String, String> all = new HashMap<>(entries);
                owners.keySet().forEach(key -> all.put(key, "alive"));
                return all;
            });
        }

        @Override
        public String read(String namespace, String key) {
            return send(false, () -> {
                if (key.equals("grace")) {
                    showGrace();
                }
                return entries.get(key);
            });
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            boolean written = send(true, write(key, expected, value));
            marksWritten += written && key.startsWith("marks/") ? 1 : 0;
            if (written && key.equals("grace")) {
                knownGrace = value;
                sawGrace = true;
            }
            return written;
        }

        @Override
        public Optional<Instant> time() {
            return kind == Kind.CLOCK
                    ? send(false, () -> Optional.of(Instant.ofEpochMilli(world.time)))
                    : Optional.empty();
        }

        Supplier<Boolean> write(String key, String expected, String value) {
            int node = key.startsWith("marks/") ? Integer.parseInt(key.substring("marks/".length())) : -1;
            boolean gains = node >= 0 && value.endsWith("held") && untilOf(value) > process.windowEnd(node);
            String binding = process.windowEnd(node) == 0 || world.outlastsAGrace ? knownGrace : null;
            // A reclaim keeps a higher mark that it finds, and its window does not grow.
            boolean keepsTheStoredMark = gains && process.windowEnd(node) > 0 && untilOf(value) == untilOf(expected);
            int lossesBefore = losses.count;
            return () -> {
                if (!Objects.equals(entries.get(key), expected)) {
                    return false;
                }
                if (gains) {
                    boolean sameStore = losses.count == lossesBefore && process.lossesAtStepStart == lossesBefore;
                    losses.gain(
                            node,
                            mark(node),
                            sameStore && binding != null && binding.equals(openGrace()) && !keepsTheStoredMark);
                    highestMark = Math.max(highestMark, untilOf(value));
                }
                if (key.equals("grace") && value.endsWith("open")) {
                    graceOpenedAt.putIfAbsent(value, world.time);
                } else if (key.equals("grace")) {
                    Simulation.check(world.time >= graceOpenedAt.get(expected) + world.grace, "a grace was cut short");
                }
                SimulatedStore.this.marksWritten += node >= 0 ? 1 : 0;
                entries.put(key, value);
                history.add(Map.copyOf(entries));
                world.checkMarks();
                return true;
            };
        }

        <T> T send(boolean writes, Supplier<T> request) {
            requests++;
            world.preempt();
            int fate = !world.faulty ? 99 : process.cutOff ? 0 : world.random.nextInt(world.oneFaultIn * 15);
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
            Supplier<Boolean> write = write(key, expected, mark);
            return send(
                    true,
                    () -> used == lease
                            && !owners.containsKey(ownerKey)
                            && write.get()
                            && owners.put(ownerKey, process) == null);
        }

        @Override
        public void renew(String ownerKey, String key, String mark) {
            int used = lease;
            send(
                    true,
                    () -> used == lease
                            && mark.equals(entries.get(key))
                            && owners.putIfAbsent(ownerKey, process) == null);
        }

        @Override
        public void revoke() {
            int used = lease;
            send(true, () -> used == lease && ++lease > 0 && owners.values().removeIf(process::equals));
        }
    }
}
