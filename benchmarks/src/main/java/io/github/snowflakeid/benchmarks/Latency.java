package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.io.IOException;
import java.util.List;

/** The time of single calls at a steady rate, which JMH's closed loop cannot show. One generator per JVM. */
final class Latency {

    private Latency() {}

    static Table table() throws IOException, InterruptedException {
        Table table = new Table("Generator", "IDs a second", "Median, µs", "90%", "99%", "99.9%", "Worst");
        for (String generator : List.of(Subject.OURS, Subject.ON_ETCD, Subject.COSID)) {
            System.err.println("Running latency: " + generator);
            Jvm.CURRENT.addRows(table, Jvm.CLASS_PATH, Latency.class.getName(), generator);
        }
        return table;
    }

    public static void main(String[] args) throws InterruptedException {
        try (Subject subject = Subject.named(args[0], 12)) {
            sample(subject.ids(), 100_000, 5);
            print(args[0], 100_000, sample(subject.ids(), 100_000, 10));
            print(args[0], 10, sample(subject.ids(), 10, 20));
        }
    }

    private static double[] sample(IdGenerator ids, int rate, int seconds) throws InterruptedException {
        double[] micros = new double[rate * seconds];
        long due = System.nanoTime();
        for (int i = 0; i < micros.length; i++) {
            due += 1_000_000_000 / rate;
            if (rate < 1_000) {
                Thread.sleep(1_000 / rate);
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

    private static void print(String generator, int rate, double[] micros) {
        StringBuilder line = new StringBuilder("ROW\t" + generator + Table.format("\t%,d", rate));
        for (double percent : new double[] {50, 90, 99, 99.9, 100}) {
            boolean tooFewSamples = percent == 99.9 && micros.length < 1_000;
            line.append(tooFewSamples ? "\t" : Table.format("\t%,.2f", Table.percentile(micros, percent)));
        }
        System.out.println(line);
    }
}
