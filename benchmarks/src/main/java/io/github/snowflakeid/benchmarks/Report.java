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
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the benchmarks and holds them against their goals. A whole run rewrites the manual's figures. */
final class Report {

    private static final List<String> PARTS = List.of("burst", "sustained", "engines", "latency", "startup", "inserts");
    private static final int BURST_ROUNDS = 6;
    private static final int RATE_ROUNDS = 3;
    private static final String BATCH = OURS + ", nextIds";
    private static final List<String> EVERYONE =
            Stream.concat(Stream.of(OURS, FLOOR), Subject.PEERS.stream()).toList();

    private final Table goals = new Table("Goals", "Work", "Goal", "Measured", "Met");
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
        String figures = machine() + report.goals + report.tables;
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

        double ours = of(rows, OURS).score();
        String fastest = Collections.min(
                Subject.PEERS, Comparator.comparingDouble(peer -> of(rows, peer).score()));
        atLeast("Burst, times the floor's speed", 0.9, of(rows, FLOOR).score() / ours);
        atLeast("Burst, times CosId's speed", 5, of(rows, COSID).score() / ours);
        atLeast("Burst, times Hutool's speed", 5, of(rows, Subject.HUTOOL).score() / ours);
        atLeast(
                "Batch, times the fastest peer's loop (" + fastest + ")",
                15,
                of(rows, fastest).score() / of(rows, BATCH).score());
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

        atLeast(
                "Sustained, share of 4.096 million a second",
                0.99,
                of(results, OURS).score() / 4.096);
        atMost(
                "Sustained, share of CosId's CPU time",
                0.25,
                of(results, OURS).cores() / of(results, COSID).cores());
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

        atLeast(
                "8 threads, times CosId's speed",
                2,
                of(eight, OURS).score() / of(eight, COSID).score());
        atMost(
                "Bytes allocated per ID, window changes included",
                0.01,
                of(one, OURS).bytesPerCall());
        atLeast(
                "etcd, times static's speed (3% for noise)",
                0.97, of(one, Subject.ON_ETCD).score() / of(one, OURS).score());
        atLeast(
                "jdbc, times static's speed (3% for noise)",
                0.97, of(one, Subject.ON_JDBC).score() / of(one, OURS).score());
    }

    private void startup() throws IOException, InterruptedException {
        Table table = new Table("Start-up of an empty application", "Case", "Time, ms");
        Startup.measure().forEach((name, millis) -> {
            table.row(name, format("%,.0f ± %.0f", millis.getMean(), millis.getMeanErrorAt(0.95)));
            if (name.equals(Startup.STATIC) || name.equals(Startup.HOSTNAME)) {
                atMost("Start-up, ms " + name.toLowerCase(Locale.ROOT), 50, millis.getMean());
            }
        });
        tables.append(table);
    }

    private void atLeast(String work, double goal, double measured) {
        goal(work, "at least ", goal, measured, measured >= goal);
    }

    private void atMost(String work, double goal, double measured) {
        goal(work, "at most ", goal, measured, measured <= goal);
    }

    private void goal(String work, String bound, double goal, double measured, boolean met) {
        goals.row(
                work,
                bound + format("%s", goal).replaceFirst("\\.0$", ""),
                format("%.3g", measured),
                met ? "yes" : "**no**");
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
