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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the benchmarks and prints their tables. A whole run rewrites the manual's figures. */
final class Report {

    private static final List<String> PARTS = List.of("burst", "sustained", "engines", "latency", "startup", "inserts");
    private static final int BURST_ROUNDS = 6;
    private static final int RATE_ROUNDS = 3;
    private static final String BATCH = OURS + ", nextIds";
    private static final List<String> EVERYONE =
            Stream.concat(Stream.of(OURS, FLOOR), Subject.PEERS.stream()).toList();

    private final StringBuilder tables = new StringBuilder();
    private final Map<String, Double> bars = new LinkedHashMap<>();

    private Report() {}

    public static void main(String[] args) throws Exception {
        Report report = new Report();
        for (String part : args.length == 0 ? PARTS : List.of(args)) {
            switch (part) {
                case "burst" -> report.burst();
                case "sustained" -> report.sustained();
                case "engines" -> report.engines();
                case "latency" -> report.tables.append(Latency.table());
                case "startup" -> report.startup();
                case "inserts" -> report.tables.append(Inserts.table());
                default ->
                    throw new IllegalArgumentException("There is no part '" + part + "'. Name any of " + PARTS + ".");
            }
        }
        String figures = machine() + report.tables;
        System.out.println(figures);
        if (args.length == 0) {
            Path page = Path.of("docs/performance.md");
            Files.writeString(
                    page,
                    Files.readString(page)
                            .replaceFirst(
                                    "(?s)(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)",
                                    Matcher.quoteReplacement(figures)));
            Files.writeString(Path.of("docs/performance.svg"), Chart.of(report.bars));
        }
    }

    private void burst() throws RunnerException {
        List<Case> cases = new ArrayList<>(
                List.of(new Case(BATCH, "batch", OURS), new Case("Floor, filling an array", "fillArray", FLOOR)));
        cases.addAll(Case.each("burst", EVERYONE));
        Map<String, Measured> rows = Measured.run(cases, 12, BURST_ROUNDS);
        Table table = new Table("1,000,000 IDs after a rest", "Generator", "Time, ms", "Ends ahead of the clock, ms");
        rows.forEach((name, result) -> {
            table.row(name, result.spread(), result.leadText());
            bars.put(name, result.score());
        });
        tables.append(table);
    }

    private void sustained() throws RunnerException {
        Map<String, Measured> results = Measured.run(Case.each("oneThread", EVERYONE), 12, RATE_ROUNDS);
        Table table = new Table(
                "Sustained, default layout, one thread",
                "Generator",
                "Million IDs a second",
                "Cores busy",
                "Ahead of the clock after 6 s, ms");
        results.forEach(
                (name, result) -> table.row(name, result.spread(), format("%.2f", result.cores()), result.leadText()));
        tables.append(table);
    }

    private void engines() throws RunnerException {
        List<String> engines = List.of(OURS, Subject.ON_ETCD, Subject.ON_JDBC, FLOOR, COSID, Subject.TSID_NAME);
        Map<String, Measured> one = Measured.run(Case.each("oneThread", engines), 20, RATE_ROUNDS);
        Map<String, Measured> eight = Measured.run(Case.each("eightThreads", engines), 20, RATE_ROUNDS);
        Table table = new Table(
                "Engines, 20 sequence bits, million IDs a second",
                "Generator",
                "1 thread",
                "8 threads",
                "Bytes allocated per ID");
        one.forEach((name, result) ->
                table.row(name, result.spread(), of(eight, name).spread(), format("%.3f", result.bytesPerCall())));
        tables.append(table);
    }

    private void startup() throws IOException, InterruptedException {
        Table table = new Table("Start-up of an empty application", "Case", "Time, ms");
        Startup.measure()
                .forEach((name, millis) ->
                        table.row(name, format("%,.0f ± %.0f", millis.getMean(), millis.getMeanErrorAt(0.95))));
        tables.append(table);
    }

    private static Measured of(Map<String, Measured> results, String generator) {
        return Objects.requireNonNull(results.get(generator), generator);
    }

    private static String machine() throws IOException {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String cpu = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 2))
                        .findFirst()
                        .orElse(System.getProperty("os.arch"));
        return format(
                "Measured on %d cores of %s, %s, Java %s.%n%n",
                Runtime.getRuntime().availableProcessors(),
                cpu,
                System.getProperty("os.name"),
                System.getProperty("java.version"));
    }
}
