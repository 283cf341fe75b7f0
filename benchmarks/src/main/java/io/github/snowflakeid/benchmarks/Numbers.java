package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.series.DocumentNumber;
import io.github.snowflakeid.series.NumberSeries;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A series beside hand-written SQL, and counters in great numbers. */
final class Numbers {

    private Numbers() {}

    static Table series() {
        Table table = new Table("Scopes", "Series, commits a second", "`UPDATE … RETURNING`", "Ratio");
        try (ConfigurableApplicationContext context =
                Application.start(true, "snowflake.strategy=static", "snowflake.series.invoice.start=1")) {
            NumberSeries series = context.getBean(NumberSeries.class);
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
            sql.execute(
                    "CREATE TABLE by_hand AS SELECT 'invoice' AS name, 't' || n AS scope, '2026' AS period, 0::bigint AS last FROM generate_series(0, 999) n; ALTER TABLE by_hand ADD PRIMARY KEY (name, scope, period)");
            for (int scopes : new int[] {1, 1_000}) {
                Supplier<String> scope = () -> "t" + ThreadLocalRandom.current().nextInt(scopes);
                double[] rates = Turns.rates(
                        8,
                        () -> transactions.execute(
                                status -> series.scope(scope.get()).next()),
                        () -> transactions.execute(status -> sql.queryForObject(
                                "UPDATE by_hand SET last = last + 1 WHERE name = ? AND scope = ? AND period = ? RETURNING last",
                                Long.class,
                                "invoice",
                                scope.get(),
                                "2026")));
                table.row(
                        Table.format("%,d", scopes),
                        Table.format("%,.0f", rates[0]),
                        Table.format("%,.0f", rates[1]),
                        Table.format("%.2f", rates[0] / rates[1]));
            }
        }
        return table;
    }

    /** What a declared series costs the transactions that take no number. */
    static Table noNumber() {
        try (ConfigurableApplicationContext with =
                        Application.start(true, "snowflake.strategy=static", "snowflake.series.invoice.start=1");
                ConfigurableApplicationContext without =
                        Application.start(true, "snowflake.strategy=static", "snowflake.worker-id=2")) {
            double[] rates = Turns.rates(8, oneQuery(with), oneQuery(without));
            return new Table("With a declared series, commits a second", "With none", "Ratio")
                    .row(
                            Table.format("%,.0f", rates[0]),
                            Table.format("%,.0f", rates[1]),
                            Table.format("%.2f", rates[0] / rates[1]));
        }
    }

    private static Runnable oneQuery(ConfigurableApplicationContext context) {
        JdbcTemplate sql = context.getBean(JdbcTemplate.class);
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        return () -> transactions.executeWithoutResult(status -> sql.execute("SELECT 1"));
    }

    static Table batch() {
        Table table = new Table("Numbers in one `issue(count)`", "Time, ms");
        try (ConfigurableApplicationContext context = Application.start(
                true,
                "snowflake.strategy=static",
                "snowflake.series.batch.reset=yearly",
                "snowflake.series.batch.format=INV-{date:yyyy}-{number:6}")) {
            NumberSeries series = context.getBean(NumberSeries.class);
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
            for (int count : new int[] {5_000, 50_000}) {
                double[] millis = new double[21];
                // The rounds below 0 warm up.
                for (int round = -10; round < millis.length; round++) {
                    long start = System.nanoTime();
                    Objects.requireNonNull(transactions.execute(status -> series.issue(count).stream()
                            .map(DocumentNumber::text)
                            .toList()));
                    millis[Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
                }
                table.row(Table.format("%,d", count), Table.format("%.1f", Table.percentile(millis, 50)));
            }
        }
        return table;
    }

    static Table scopes() {
        try (ConfigurableApplicationContext context =
                Application.start(true, "snowflake.strategy=static", "snowflake.series.invoice.start=1")) {
            NumberSeries series = context.getBean(NumberSeries.class);
            IntConsumer use = thousands -> Turns.together(
                    2,
                    thread -> IntStream.range(0, thousands / 2)
                            .forEach(batch -> context.getBean(TransactionTemplate.class)
                                    .executeWithoutResult(status -> IntStream.range(0, 1_000)
                                            .forEach(i -> series.scope(thousands + "/" + thread + "/" + batch + "/" + i)
                                                    .next()))));
            use.accept(2);
            long before = heap();
            use.accept(1_000);
            return new Table("Scopes used", "Growth of the heap, kB")
                    .row("1,000,000", Table.format("%,d", (heap() - before) / 1024));
        }
    }

    static Table tenants() throws InterruptedException {
        Table table = new Table(
                "Counters", "A new one's first call, µs", "Idle, share of a core", "Store calls in 10 idle seconds");
        System.Logger quiet = System.getLogger("tenants");
        Logger.getLogger("tenants").setLevel(Level.OFF);
        // The first round warms up.
        for (int count : new int[] {20_000, 100, 100_000}) {
            Memory store = new Memory();
            try (IdCounters counters = new IdCounters(() -> store, "default", quiet, InstantSource.system())) {
                Function<String, IdCounter> build = name -> counters.builder(name)
                        .reset(IdCounters.Reset.DAILY)
                        .format("{date:yyyyMMdd}-{number}")
                        .build();
                Queue<IdCounter> held = new ConcurrentLinkedQueue<>();
                Turns.together(
                        50,
                        thread -> IntStream.range(0, count / 50).forEach(i -> held.add(build.apply(thread + "/" + i))));
                double[] micros = IntStream.range(0, 51)
                        .mapToDouble(i -> {
                            long start = System.nanoTime();
                            build.apply("new " + i).next();
                            return (System.nanoTime() - start) / 1e3;
                        })
                        .toArray();
                if (count == 20_000) {
                    continue;
                }
                heap();
                Thread.sleep(3_000);
                long cpu = Extras.cpuNanos();
                long calls = store.calls.sum();
                Thread.sleep(10_000);
                table.row(
                        Table.format("%,d", held.size()),
                        Table.format("%,.0f", Table.percentile(micros, 50)),
                        Table.format("%.1f%%", (Extras.cpuNanos() - cpu) / 1e8),
                        Long.toString(store.calls.sum() - calls));
            }
        }
        return table;
    }

    private static long heap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static final class Memory implements MarkStore {

        final LongAdder calls = new LongAdder();
        private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

        @Override
        public Map<String, String> readAll(String namespace) {
            calls.increment();
            return namespaces.computeIfAbsent(namespace, name -> new ConcurrentHashMap<>());
        }

        @Override
        public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
            return expected == null
                    ? readAll(namespace).putIfAbsent(key, value) == null
                    : readAll(namespace).replace(key, expected, value);
        }
    }
}
