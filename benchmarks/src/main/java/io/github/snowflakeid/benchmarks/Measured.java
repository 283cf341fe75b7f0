package io.github.snowflakeid.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** One generator's result in one JMH benchmark: medians over the iterations of all forks, but the largest lead. */
record Measured(double score, double low, double high, double cores, double lead, double bytesPerCall) {

    static Map<String, Measured> run(String benchmark, int sequenceBits, List<String> generators)
            throws RunnerException {
        Map<String, Measured> results = new LinkedHashMap<>();
        for (String generator : generators) {
            System.err.println("Running " + benchmark + ", " + sequenceBits + " sequence bits: " + generator);
            RunResult result = new Runner(new OptionsBuilder()
                            .include(IdBenchmarks.class.getSimpleName() + "." + benchmark)
                            .param("generator", generator)
                            .param("sequenceBits", "" + sequenceBits)
                            .addProfiler(Extras.class)
                            .addProfiler(GCProfiler.class)
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle();
            Statistics score = result.getPrimaryResult().getStatistics();
            results.put(
                    generator,
                    new Measured(
                            score.getPercentile(50),
                            score.getPercentile(25),
                            score.getPercentile(75),
                            extra(result, "cpu").getPercentile(50),
                            extra(result, "lead").getMax(),
                            extra(result, "gc.alloc.rate.norm").getPercentile(50)));
        }
        return results;
    }

    private static Statistics extra(RunResult result, String name) {
        return Objects.requireNonNull(result.getSecondaryResults().get(name), name)
                .getStatistics();
    }

    /** The median, and the quartiles around it. */
    String spread() {
        return Table.format("%.2f (%.2f–%.2f)", score, low, high);
    }

    String leadText() {
        return Double.isNaN(lead) || Double.isInfinite(lead) ? "" : Table.format("%,.0f", lead);
    }
}
