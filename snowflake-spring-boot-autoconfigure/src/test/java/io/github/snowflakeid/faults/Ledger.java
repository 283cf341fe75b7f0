package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.PriorityQueue;

/**
 * What a merge of all recorded IDs shows. A shared tick is one that two processes used with one worker ID: a repeat that
 * luck with the sequence may have hidden.
 */
record Ledger(long ids, long duplicates, long sharedTicks, long orderViolations) {

    static Ledger of(List<NodeProcess> nodes) throws IOException {
        return of(nodes, 12);
    }

    /** A counter's numbers have no sequence bits, so each is a tick of its own. */
    static Ledger of(List<NodeProcess> nodes, int sequenceBits) throws IOException {
        PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparingLong(run -> run.id));
        long disorder = 0;
        for (NodeProcess node : nodes) {
            disorder += node.get(Node.BROKEN_PROMISES);
            runs.addAll(runsOf(node));
        }
        long ids = 0;
        long duplicates = 0;
        long sharedTicks = 0;
        long previous = -1;
        long lastSharedTick = -1;
        NodeProcess previousNode = null;
        for (Run run; (run = runs.poll()) != null; ids++) {
            duplicates += run.id == previous ? 1 : 0;
            long tick = run.id >> sequenceBits;
            if (tick == previous >> sequenceBits && run.node != previousNode && tick != lastSharedTick) {
                lastSharedTick = tick;
                sharedTicks++;
            }
            previous = run.id;
            previousNode = run.node;
            if (run.advance()) {
                disorder += run.id <= previous ? 1 : 0;
                runs.add(run);
            }
        }
        return new Ledger(ids, duplicates, sharedTicks, disorder);
    }

    /** The lowest and highest ID of a node that has ended. */
    static LongSummaryStatistics rangeOf(NodeProcess node) throws IOException {
        LongSummaryStatistics range = new LongSummaryStatistics();
        for (Run run : runsOf(node)) {
            do {
                range.accept(run.id);
            } while (run.advance());
        }
        assertThat(range.getCount()).isPositive();
        return range;
    }

    /** The runs that hold an ID, each at its first. */
    private static List<Run> runsOf(NodeProcess node) throws IOException {
        List<Run> runs = new ArrayList<>();
        for (Path file : List.of(node.directory.resolve("0.ids"), node.directory.resolve("1.ids"))) {
            if (Files.exists(file)) {
                Run run = new Run(node, file);
                if (run.advance()) {
                    runs.add(run);
                }
            }
        }
        return runs;
    }

    void assertClean(long minimum) {
        assertThat(this).isEqualTo(new Ledger(ids, 0, 0, 0));
        assertThat(ids).isGreaterThanOrEqualTo(minimum);
    }

    /** One thread's IDs, up to the first unwritten slot. */
    private static final class Run {

        final NodeProcess node;
        final LongBuffer rest;
        long id;

        Run(NodeProcess node, Path file) throws IOException {
            this.node = node;
            try (FileChannel channel = FileChannel.open(file)) {
                rest = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
                        .asLongBuffer();
            }
        }

        boolean advance() {
            id = rest.hasRemaining() ? rest.get() : 0;
            return id != 0;
        }
    }
}
