package io.github.snowflakeid.benchmarks;

import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What the starter adds to the start of an empty Boot application, over rounds of new JVMs. Noise only ever adds time, and
 * more of it than the starter does, so each case counts with its 10th percentile.
 */
final class Startup {

    private static final int ROUNDS = 60;
    private static final Pattern BOOT = Pattern.compile(
            ".*[/\\\\](classes|(spring-(boot|boot-autoconfigure|context|aop|beans|expression|core|jcl)"
                    + "|logback-\\w+|log4j-[\\w-]+|slf4j-api|jul-to-slf4j|snakeyaml|jakarta.annotation-api|micrometer-(observation|commons))-\\d.*)");
    private static final Pattern JETCD = Pattern.compile(
            ".*[/\\\\](io[/\\\\](etcd|grpc|netty|vertx|perfmark)|com[/\\\\]google|dev[/\\\\]failsafe)[/\\\\].*");

    private Startup() {}

    /** Milliseconds added, by the name of the case. */
    static Map<String, Double> measure() throws IOException, InterruptedException {
        Predicate<String> boot = BOOT.asMatchPredicate();
        Predicate<String> ours = boot.or(jar -> jar.contains("snowflake-spring-boot-autoconfigure"));
        Predicate<String> all = ours.or(JETCD.asMatchPredicate());
        double[][] millis = new double[4][ROUNDS];
        System.err.println("Running start-up");
        for (int round = 0; round < ROUNDS; round++) {
            millis[0][round] = time(boot, "static");
            millis[1][round] = time(all, "static");
            millis[2][round] = time(all, "hostname");
            millis[3][round] = time(ours, "static");
        }
        double bare = Table.percentile(millis[0], 10);
        Map<String, Double> results = new LinkedHashMap<>(Map.of("Without the starter", bare));
        results.put("Added with static", Table.percentile(millis[1], 10) - bare);
        results.put("Added with hostname", Table.percentile(millis[2], 10) - bare);
        results.put("Added with static, jetcd excluded", Table.percentile(millis[3], 10) - bare);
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
