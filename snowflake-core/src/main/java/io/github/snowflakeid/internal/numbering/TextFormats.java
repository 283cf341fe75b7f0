package io.github.snowflakeid.internal.numbering;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.numbering.TextFormat.Trial;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes checked formats. Trying a format takes milliseconds, so the outcomes of those last used are kept. */
public final class TextFormats {

    static final int MOST_KEPT = 1024;

    /** With a daily reset, the end of a period falls on every day too, so every width that it can have shows. */
    private static final Periods EVERY_DAY = new Periods(Reset.DAILY, ZoneOffset.UTC, Periods.NEW_YEAR);

    private final Map<List<Object>, Trial> trials = new LinkedHashMap<>(16, 0.75f, true);

    /**
     * Refuses a format whose texts could repeat.
     *
     * @param keys what the counter's settings start with, after {@code snowflake.}
     */
    public TextFormat ofCounter(String keys, String format, Periods periods) {
        return tried(new TextFormat("snowflake." + keys + "format", format, periods, false), format, periods);
    }

    /**
     * Refuses a format whose texts could repeat. It may hold <code>{end:yy}</code>, and <code>{scope}</code>, which is
     * left in the texts.
     *
     * @param subject the words that begin an error's sentence
     */
    public TextFormat ofSeries(String subject, String format, Periods periods) {
        return tried(new TextFormat(subject, format, periods, true), format, periods);
    }

    /** Refuses a series' format that is wrong whatever the reset. */
    public void check(String subject, String format) {
        TextFormat untried = new TextFormat(subject, format, EVERY_DAY, true);
        untried.after(outcome(List.of(format), untried::tryWidth));
    }

    /** Forgets every outcome. */
    public synchronized void clear() {
        trials.clear();
    }

    synchronized int size() {
        return trials.size();
    }

    private TextFormat tried(TextFormat untried, String format, Periods periods) {
        return !untried.hasDate() && periods.reset() == Reset.NEVER
                ? untried
                : untried.after(outcome(List.of(format, periods.reset(), periods.yearStarts()), untried::tryOut));
    }

    /** The trial runs outside the lock, so that one tenant's new format does not hold up the others. */
    private Trial outcome(List<Object> key, Supplier<Trial> trial) {
        synchronized (this) {
            Trial known = trials.get(key);
            if (known != null) {
                return known;
            }
        }
        Trial outcome = trial.get();
        synchronized (this) {
            trials.put(key, outcome);
            if (trials.size() > MOST_KEPT) {
                trials.remove(trials.keySet().iterator().next());
            }
        }
        return outcome;
    }
}
