package io.github.snowflakeid.benchmarks;

import java.util.Arrays;
import java.util.Locale;

/** A Markdown table. */
final class Table {

    private final StringBuilder text = new StringBuilder();

    Table(String... columns) {
        row(columns);
        text.append("| --- ".repeat(columns.length)).append("|\n");
    }

    Table row(String... cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
        return this;
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    /** Sorts the samples. */
    static double percentile(double[] samples, double percent) {
        Arrays.sort(samples);
        return samples[(int) Math.min(samples.length - 1, samples.length * percent / 100)];
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
