package io.github.snowflakeid.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One generator's result in one JMH benchmark: medians over the iterations of all forks, but the largest lead. {@code rounds} has the median of each fork. */
record Measured(
        double score, double low, double high, double cores, double lead, double bytesPerCall, List<Double> rounds) {

    /** A row of a table: its name, the benchmark method, and the generator. */
    record Case(String name, String benchmark, String generator) {

        static List<Case> each(String benchmark, List<String> generators) {
            return generators.stream()
                    .map(generator -> new Case(generator, benchmark, generator))
                    .toList();
        }
    }

    /** The cases take turns, a fork each, so that a slow spell of the machine falls on all of them. */
    static Map<String, Measured> run(List<Case> cases, int sequenceBits, int rounds) throws RunnerException {
        Map<String, List<List<IterationResult>>> iterations = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Case row : cases) {
                System.err.println(Table.format(
                        "Running %s, %d sequence bits, round %d of %d: %s",
                        row.benchmark(), sequenceBits, round, rounds, row.name()));
                iterations
                        .computeIfAbsent(row.name(), name -> new ArrayList<>())
                        .add(fork(row, sequenceBits));
            }
        }
        Map<String, Measured> results = new LinkedHashMap<>();
        iterations.forEach((name, all) -> results.put(name, of(all)));
        return results;
    }

    private static List<IterationResult> fork(Case row, int sequenceBits) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include("Benchmarks." + row.benchmark() + "$")
                        .param("generator", row.generator())
                        .param("sequenceBits", "" + sequenceBits)
                        .addProfiler(Extras.class)
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(result -> result.getIterationResults().stream())
                        .toList();
    }

    private static Measured of(List<List<IterationResult>> forks) {
        List<IterationResult> iterations = forks.stream().flatMap(List::stream).toList();
        double[] scores = scores(iterations);
        return new Measured(
                Table.percentile(scores, 50),
                Table.percentile(scores, 25),
                Table.percentile(scores, 75),
                Table.percentile(extra(iterations, "cpu"), 50),
                Table.percentile(extra(iterations, "lead"), 100),
                Table.percentile(extra(iterations, "gc.alloc.rate.norm"), 50),
                forks.stream().map(fork -> Table.percentile(scores(fork), 50)).toList());
    }

    private static double[] scores(List<IterationResult> iterations) {
        return iterations.stream()
                .mapToDouble(iteration -> iteration.getPrimaryResult().getScore())
                .toArray();
    }

    private static double[] extra(List<IterationResult> iterations, String name) {
        return iterations.stream()
                .mapToDouble(iteration -> Objects.requireNonNull(
                                iteration.getSecondaryResults().get(name), name)
                        .getScore())
                .toArray();
    }

    /** The median, and the quartiles around it. */
    String spread() {
        return Table.format(score < 100 ? "%.2f (%.2f–%.2f)" : "%,.0f (%,.0f–%,.0f)", score, low, high);
    }

    String leadText() {
        return Double.isNaN(lead) || Double.isInfinite(lead) ? "" : Table.format("%,.0f", lead);
    }
}
