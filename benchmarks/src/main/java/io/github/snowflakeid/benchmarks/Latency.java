package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** The time of single calls at a steady rate, which JMH's closed loop cannot show. One generator per JVM. */
final class Latency {

    private Latency() {}

    static Table table() throws IOException, InterruptedException {
        Table table = new Table("Generator", "Calls", "Median, µs", "90%", "99%", "Worst");
        for (String pace : List.of("rare", "steady")) {
            for (String generator : List.of(Subject.OURS, Subject.COSID)) {
                System.err.println("Running latency: " + generator + ", " + pace);
                Jvm.CURRENT.addRows(table, Jvm.CLASS_PATH, Latency.class.getName(), generator, pace);
            }
        }
        return table;
    }

    /** A steady rate changes the tick thousands of times, which gets that code compiled. A rare caller never has that. */
    public static void main(String[] args) throws InterruptedException {
        try (Subject subject = Subject.named(args[0], 12)) {
            if (args[1].equals("rare")) {
                for (int i = 0; i < 100_000; i++) {
                    subject.ids().nextId();
                }
                Thread.sleep(2_000);
                print(args[0], "8 a second", sample(subject.ids(), 8, 12));
                print(args[0], "One in 2 seconds", sample(subject.ids(), 0.5, 30));
            } else {
                sample(subject.ids(), 100_000, 3);
                print(args[0], "100,000 a second", sample(subject.ids(), 100_000, 6));
            }
        }
    }

    private static double[] sample(IdGenerator ids, double rate, int seconds) throws InterruptedException {
        double[] micros = new double[(int) (rate * seconds)];
        long due = System.nanoTime();
        for (int i = 0; i < micros.length; i++) {
            due += (long) (1e9 / rate);
            if (rate < 1_000) {
                Thread.sleep((long) (1_000 / rate));
            }
            while (System.nanoTime() < due) {
                Thread.onSpinWait();
            }
            long start = System.nanoTime();
            ids.nextId();
            micros[i] = (System.nanoTime() - start) / 1e3;
        }
        return micros;
    }

    private static void print(String generator, String calls, double[] micros) {
        System.out.println("ROW\t" + generator + "\t" + calls
                + DoubleStream.of(50, 90, 99, 100)
                        .mapToObj(percent -> Table.format("\t%,.2f", Table.percentile(micros, percent)))
                        .collect(Collectors.joining()));
    }
}
