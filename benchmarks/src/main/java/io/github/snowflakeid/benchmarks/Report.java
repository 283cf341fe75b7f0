package io.github.snowflakeid.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;

/** Runs the named parts, or all. Each prints its table, and writes it between that part's comments in the manual. */
final class Report {

    private static final Path PAGE = Path.of("docs/evidence.md");

    private Report() {}

    public static void main(String[] args) throws Exception {
        Map<String, Callable<Table>> parts = new LinkedHashMap<>();
        parts.put("latency", Latency::table);
        parts.put("burst", JmhTables::burst);
        parts.put("sustained", JmhTables::sustained);
        parts.put("saturation", Saturation::table);
        parts.put("engines", JmhTables::engines);
        parts.put("stores", Report::stores);
        parts.put("counters", JmhTables::counters);
        parts.put("tenants", Numbers::tenants);
        parts.put("series", Numbers::series);
        parts.put("no-number", Numbers::noNumber);
        parts.put("batch", Numbers::batch);
        parts.put("scopes", Numbers::scopes);
        parts.put("suspension", Suspension::table);
        parts.put("sql", SqlIds::table);
        parts.put("json", UnsafeNumberCost::table);
        parts.put("keys", Report::keys);
        parts.put("public-ids", JmhTables::publicIds);
        parts.put("startup", Startup::table);
        if (!parts.keySet().containsAll(List.of(args))) {
            throw new IllegalArgumentException("A part is unknown. Name any of " + parts.keySet() + ".");
        }
        if (args.length > 0) {
            parts.keySet().retainAll(List.of(args));
        }
        write("machine", machine());
        for (Map.Entry<String, Callable<Table>> part : parts.entrySet()) {
            write(part.getKey(), part.getValue().call().toString());
        }
    }

    private static void write(String part, String figures) throws IOException {
        System.out.println(figures);
        Files.writeString(
                PAGE,
                Files.readString(PAGE)
                        .replaceFirst(
                                "(?s)(?<=<!-- " + part + " -->\n).*?(?=<!-- end -->)",
                                Matcher.quoteReplacement("\n" + figures + "\n")));
    }

    /** This part lives with the library's tests, which know how to start each server. */
    private static Table stores() throws IOException, InterruptedException {
        Table table = new Table(
                "Store",
                "Speed in a window ÷ `static`",
                "Claim, pool of 1,024, ms",
                "Pool of 10,240, ms",
                "Allocated, pool of 1,024, MB",
                "Pool of 10,240, MB");
        for (String store : List.of("etcd", "PostgreSQL", "Redis", "MongoDB", "ZooKeeper", "Kubernetes")) {
            System.err.println("Running stores: " + store);
            Jvm.CURRENT.addRows(
                    table, System.getProperty("bench.tests"), "io.github.snowflakeid.worker.StoreBenchmark", store);
        }
        return table;
    }

    /** This part has a module of its own, because UUIDv7 needs Hibernate 7. */
    private static Table keys() throws IOException, InterruptedException {
        Table table = new Table(
                "Database", "Orders", "Key", "Rows inserted a second", "Join, ms", "Tables, MB", "Indexes, MB");
        for (String server : List.of("bench.small-postgres", "bench.small-mysql")) {
            Jvm.CURRENT.addRows(
                    table,
                    System.getProperty("bench.keys"),
                    "io.github.snowflakeid.benchmarks.keys.Keys",
                    System.getProperty(server));
        }
        return table;
    }

    private static String machine() throws IOException {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String cpu = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 2))
                        .findFirst()
                        .orElse(System.getProperty("os.arch"));
        return Table.format(
                "The figures are from %d cores of %s, with %s and Java %s.%n",
                Runtime.getRuntime().availableProcessors(),
                cpu,
                System.getProperty("os.name"),
                System.getProperty("java.version"));
    }
}
