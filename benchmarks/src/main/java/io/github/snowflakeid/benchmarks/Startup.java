package io.github.snowflakeid.benchmarks;

import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.util.ListStatistics;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What the starter adds to the start of an empty Boot application, over rounds of new JVMs. A start varies by more than
 * the starter adds, so each is compared with the bare start of its own round, and the result carries its error.
 */
final class Startup {

    private static final int ROUNDS = 100;
    private static final Pattern BOOT = Pattern.compile(
            ".*[/\\\\](classes|(spring-(boot|boot-autoconfigure|context|aop|beans|expression|core|jcl)"
                    + "|logback-\\w+|log4j-[\\w-]+|slf4j-api|jul-to-slf4j|snakeyaml|jakarta.annotation-api|micrometer-(observation|commons))-\\d.*)");
    private static final Pattern JETCD = Pattern.compile(
            ".*[/\\\\](io[/\\\\](etcd|grpc|netty|vertx|perfmark)|com[/\\\\]google|dev[/\\\\]failsafe)[/\\\\].*");

    private Startup() {}

    private record Case(String name, Predicate<String> jars, String strategy) {}

    /** Milliseconds by the name of the case: the whole start for the first, and what they add for the others. */
    static Map<String, ListStatistics> measure() throws IOException, InterruptedException {
        Predicate<String> boot = BOOT.asMatchPredicate();
        Predicate<String> jetcd = JETCD.asMatchPredicate();
        Predicate<String> ours = boot.or(jar -> jar.contains("snowflake-spring-boot-autoconfigure"));
        List<Case> cases = List.of(
                new Case("Without the starter", boot, "static"),
                new Case("Added with static", ours.or(jetcd), "static"),
                new Case("Added with hostname", ours.or(jetcd), "hostname"),
                new Case("Added with static, jetcd excluded", ours, "static"),
                new Case("Added by jetcd's jars, with no starter", boot.or(jetcd), "static"));
        Map<String, ListStatistics> results = new LinkedHashMap<>();
        System.err.println("Running start-up");
        for (int round = 0; round < ROUNDS; round++) {
            double[] millis = new double[cases.size()];
            for (int turn = 0; turn < millis.length; turn++) {
                int i = (round + turn) % millis.length;
                millis[i] = time(cases.get(i).jars(), cases.get(i).strategy());
            }
            for (int i = 0; i < millis.length; i++) {
                results.computeIfAbsent(cases.get(i).name(), name -> new ListStatistics())
                        .addValue(i == 0 ? millis[0] : millis[i] - millis[0]);
            }
        }
        return results;
    }

    private static double time(Predicate<String> wanted, String strategy) throws IOException, InterruptedException {
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(wanted)
                .collect(Collectors.joining(File.pathSeparator));
        String output = Jvm.run(
                        classPath,
                        Empty.class,
                        "--snowflake.strategy=" + strategy,
                        "--snowflake.worker-id=1",
                        "--snowflake.state-directory=" + System.getProperty("bench.work") + "/marks")
                .strip();
        return Double.parseDouble(output.substring(output.lastIndexOf('\n') + 1));
    }

    @EnableAutoConfiguration
    static final class Empty {

        private Empty() {}

        public static void main(String[] args) {
            long start = System.nanoTime();
            ConfigurableApplicationContext context = SpringApplication.run(Empty.class, args);
            double millis = (System.nanoTime() - start) / 1e6;
            context.close();
            System.out.println(millis);
        }
    }
}
