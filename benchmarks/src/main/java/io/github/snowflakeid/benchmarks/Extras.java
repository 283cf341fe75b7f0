package io.github.snowflakeid.benchmarks;

import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Adds to each JMH iteration the whole process's CPU use, and how far ahead of the clock the generator ended. */
public final class Extras implements InternalProfiler {

    static volatile double lastLead;

    private long cpuAtStart;
    private long start;

    @Override
    public String getDescription() {
        return "CPU use and lead";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        cpuAtStart = cpuNanos();
        start = System.nanoTime();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double cores = (double) (cpuNanos() - cpuAtStart) / (System.nanoTime() - start);
        return List.of(
                new ScalarResult("cpu", cores, "cores", AggregationPolicy.AVG),
                new ScalarResult("lead", lastLead, "ms", AggregationPolicy.MAX));
    }

    static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
