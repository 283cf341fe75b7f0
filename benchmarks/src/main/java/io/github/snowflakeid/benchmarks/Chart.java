package io.github.snowflakeid.benchmarks;

import java.util.Collections;
import java.util.Map;

/** The README's bar chart of the burst. */
final class Chart {

    private Chart() {}

    static String of(Map<String, Double> millis) {
        double longest = Collections.max(millis.values());
        int height = 56 + 26 * millis.size();
        StringBuilder svg = new StringBuilder(Table.format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="12" y="24" font-weight="bold">Time for 1,000,000 IDs after a rest (shorter is better)</text>
                """, height));
        int y = 42;
        for (Map.Entry<String, Double> bar :
                millis.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
            double width = 430 * bar.getValue() / longest;
            svg.append(Table.format(
                    """
                    <text x="200" y="%d" text-anchor="end">%s</text>
                    <rect x="208" y="%d" width="%.1f" height="18" fill="%s"/>
                    <text x="%.1f" y="%d">%.1f ms</text>
                    """,
                    y + 14,
                    bar.getKey(),
                    y,
                    width,
                    bar.getKey().startsWith(Subject.OURS) ? "#1f6feb" : "#afb8c1",
                    214 + width,
                    y + 14,
                    bar.getValue()));
            y += 26;
        }
        return svg + "</svg>\n";
    }
}
