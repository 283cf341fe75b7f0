package io.github.snowflakeid.benchmarks;

import static io.github.snowflakeid.benchmarks.Subject.COSID;
import static io.github.snowflakeid.benchmarks.Subject.FLOOR;
import static io.github.snowflakeid.benchmarks.Subject.OURS;
import static io.github.snowflakeid.benchmarks.Table.format;

import io.github.snowflakeid.benchmarks.Measured.Case;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** The tables that JMH measures. */
final class JmhTables {

    private static final int BURST_ROUNDS = 4;
    private static final int ROUNDS = 3;
    private static final List<String> EVERYONE =
            Stream.concat(Stream.of(OURS, FLOOR), Subject.PEERS.stream()).toList();

    private JmhTables() {}

    /** Also draws the chart. */
    static Table burst() throws RunnerException, IOException {
        List<Case> cases = new ArrayList<>(List.of(
                new Case(OURS + ", nextIds", "batch", OURS), new Case("Floor, filling an array", "fillArray", FLOOR)));
        cases.addAll(Case.each("burst", EVERYONE));
        Map<String, Measured> rows = Measured.run(cases, 12, BURST_ROUNDS);
        Table table = new Table(
                "Generator", "Time, ms", "Speed ÷ the floor's, worst and best round", "Ends ahead of the clock, ms");
        Map<String, Double> bars = new LinkedHashMap<>();
        rows.forEach((name, result) -> {
            boolean compares = EVERYONE.contains(name) && !name.equals(FLOOR);
            table.row(name, result.spread(), compares ? ratios(of(rows, FLOOR), result) : "", result.leadText());
            bars.put(name, result.score());
        });
        Files.writeString(Path.of("docs/performance.svg"), Chart.of(bars));
        return table;
    }

    private static String ratios(Measured above, Measured below) {
        DoubleSummaryStatistics ratios = IntStream.range(0, above.rounds().size())
                .mapToDouble(round -> above.rounds().get(round) / below.rounds().get(round))
                .summaryStatistics();
        return format("%.2f–%.2f", ratios.getMin(), ratios.getMax());
    }

    static Table sustained() throws RunnerException {
        Table table = new Table("Generator", "Million IDs a second", "Cores busy", "Ahead of the clock after 6 s, ms");
        Measured.run(Case.each("oneThread", EVERYONE), 12, ROUNDS)
                .forEach((name, result) ->
                        table.row(name, result.spread(), format("%.2f", result.cores()), result.leadText()));
        return table;
    }

    static Table engines() throws RunnerException {
        List<String> engines = List.of(OURS, FLOOR, COSID, Subject.TSID_NAME);
        Map<String, Measured> one = Measured.run(Case.each("oneThread", engines), 20, ROUNDS);
        Map<String, Measured> eight = Measured.run(Case.each("eightThreads", engines), 20, ROUNDS);
        Map<String, Measured> bursts = Measured.run(Case.each("eightBursts", engines), 20, ROUNDS);
        Table table = new Table(
                "Generator",
                "1 thread, million a second",
                "8 threads, million a second",
                "8 bursts of 250,000, ms",
                "Bytes allocated per ID");
        one.forEach((name, result) -> table.row(
                name,
                result.spread(),
                of(eight, name).spread(),
                of(bursts, name).spread(),
                format("%.3f", result.bytesPerCall())));
        return table;
    }

    static Table counters() throws RunnerException {
        List<String> counters = List.of(Subject.COUNTER, Subject.SEGMENT_CHAIN);
        Map<String, Measured> one = Measured.run(Case.each("oneThread", counters), 12, ROUNDS);
        Map<String, Measured> eight = Measured.run(Case.each("eightThreads", counters), 12, ROUNDS);
        Table table = new Table("Counter", "1 thread, million a second", "8 threads, million a second");
        one.forEach((name, result) ->
                table.row(name, result.spread(), of(eight, name).spread()));
        return table;
    }

    static Table publicIds() throws RunnerException {
        Map<String, Measured> nanos = Measured.run(
                Stream.of("encode", "decode", "sqidsEncode", "sqidsDecode")
                        .map(benchmark -> new Case(benchmark, benchmark, OURS))
                        .toList(),
                12,
                2);
        return new Table("Library", "Encoding, ns", "Decoding, ns")
                .row(OURS, of(nanos, "encode").spread(), of(nanos, "decode").spread())
                .row(
                        "Sqids",
                        of(nanos, "sqidsEncode").spread(),
                        of(nanos, "sqidsDecode").spread());
    }

    private static Measured of(Map<String, Measured> results, String name) {
        return Objects.requireNonNull(results.get(name), name);
    }
}
