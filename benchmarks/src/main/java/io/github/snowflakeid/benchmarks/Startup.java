package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.shop.Shop;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/**
 * What the starter adds to the start of {@link Shop}, over rounds of new JVMs. A start varies by more than the starter
 * adds, so each is compared with the bare start of its own round, and the result carries its error.
 */
final class Startup {

    private static final int ROUNDS = 60;

    /** The optimising compiler is off, because its threads would compete with the start on a small machine. */
    private static final Jvm JVM = new Jvm(Jvm.CURRENT.home(), List.of("-XX:TieredStopAtLevel=1"));

    private static final Predicate<String> OURS = jars("snowflake-(spring-boot|core)");
    private static final Predicate<String> JETCD =
            jars("snowflake-jetcd|/io/(etcd|grpc|netty|vertx|perfmark)/|/com/google/|/dev/failsafe/");
    private static final Predicate<String> WEB_AND_JPA = jars("/classes$|/spring-(?!boot-(starter-)?actuator)"
                    + "|hibernate|jakarta|jaxb|txw2|istack|angus|jandex|jboss|byte-buddy|antlr|aspectj|HikariCP|postgresql"
                    + "|tomcat|fasterxml|logback|log4j|slf4j|snakeyaml|micrometer-(observation|commons)")
            .and(OURS.negate());

    private static final String WORKER_ID = "--snowflake.worker-id=1";

    /** A form with no settings gets a harmless one, so that every start has as many arguments. */
    private static final String NO_SETTING = "--shop.worker-id=1";

    private record Case(String name, Predicate<String> jars, String setting) {}

    private static final List<Case> CASES = List.of(
            new Case("Without the starter", WEB_AND_JPA, NO_SETTING),
            new Case("Added by the lean form, with a worker ID", WEB_AND_JPA.or(OURS), WORKER_ID),
            new Case(
                    "Added by the lean form, with no settings and so a claim in PostgreSQL",
                    WEB_AND_JPA.or(OURS),
                    NO_SETTING),
            new Case(
                    "Added by the full starter, with a worker ID",
                    WEB_AND_JPA.or(OURS).or(JETCD),
                    WORKER_ID));

    private Startup() {}

    private static Predicate<String> jars(String pattern) {
        return Pattern.compile(pattern).asPredicate();
    }

    static Table table() throws IOException, InterruptedException {
        System.err.println("Running start-up");
        List<ListStatistics> results =
                Stream.generate(ListStatistics::new).limit(CASES.size()).toList();
        for (int round = 0; round < ROUNDS; round++) {
            double[] millis = new double[CASES.size()];
            for (int turn = 0; turn < millis.length; turn++) {
                int i = (round + turn) % millis.length;
                millis[i] = time(CASES.get(i));
            }
            for (int i = 0; i < millis.length; i++) {
                results.get(i).addValue(i == 0 ? millis[0] : millis[i] - millis[0]);
            }
        }
        Table table = new Table("Case", "Time, ms", "Share of the bare start", "Classes of ours");
        double percent = results.get(0).getMean() / 100;
        for (int i = 0; i < CASES.size(); i++) {
            double mean = results.get(i).getMean();
            double error = results.get(i).getMeanErrorAt(0.95);
            table.row(
                    CASES.get(i).name(),
                    Table.format("%,.0f ± %.0f", mean, error),
                    i == 0 ? "" : Table.format("%.1f%% ± %.1f", mean / percent, error / percent),
                    i == 0 ? "" : "" + classes(CASES.get(i)));
        }
        return table;
    }

    private static String classPath(Case start) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(Jvm.CLASS_PATH)
                .filter(start.jars())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static String[] arguments(Case start) {
        return new String[] {
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.datasource.url=" + System.getProperty("bench.jdbc"),
            "--spring.jpa.hibernate.ddl-auto=create",
            start.setting()
        };
    }

    /** Counts the classes that come from our jars before Spring Boot says that the application has started. */
    private static long classes(Case start) throws IOException, InterruptedException {
        return new Jvm(JVM.home(), List.of("-verbose:class"))
                .run(classPath(start), Shop.class.getName(), arguments(start))
                .lines()
                .takeWhile(line -> !line.contains("Started Shop"))
                .filter(line -> line.contains(" source: file:") && OURS.test(line))
                .count();
    }

    private static double time(Case start) throws IOException, InterruptedException {
        List<String> idAndMillis = JVM.lastLine(classPath(start), Shop.class.getName(), arguments(start));
        if (idAndMillis.get(0).equals("0") != start.equals(CASES.get(0))) {
            throw new IOException(start.name() + " gave the key " + idAndMillis.get(0) + ". Check its class path.");
        }
        return Double.parseDouble(idAndMillis.get(1));
    }
}
