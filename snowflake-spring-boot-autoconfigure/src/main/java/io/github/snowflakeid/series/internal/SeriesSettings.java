package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.Periods;
import io.github.snowflakeid.internal.numbering.TextFormat;
import io.github.snowflakeid.internal.numbering.TextFormats;
import java.time.InstantSource;
import java.util.Locale;

/** A series' checked settings. */
public record SeriesSettings(String name, long start, Periods periods, TextFormat format, InstantSource clock) {

    public static SeriesSettings of(String name, long start, Periods periods, String format, InstantSource clock) {
        String keys = "series." + name + ".";
        SettingException.inRange(keys + "start", start, 0, Long.MAX_VALUE - 1);
        if (periods.reset() != Reset.YEARLY && !periods.yearStarts().equals(Periods.NEW_YEAR)) {
            throw new SettingException(
                    "snowflake." + keys + "year-starts is set, but the series does not reset yearly.",
                    "Set snowflake." + keys + "reset=yearly, or remove it.");
        }
        return new SeriesSettings(
                name,
                start,
                periods,
                new TextFormats().ofSeries("snowflake." + keys + "format", format, periods),
                clock);
    }

    /** Stored format. Boot binds every spelling of a name to one entry, so all of them share one row too. */
    String storedName() {
        return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /** Stored format: the reset, and the first day of a fiscal year, as in {@code yearly--04-01}. */
    String storedRule() {
        return periods.reset().name().toLowerCase(Locale.ROOT)
                + (periods.yearStarts().equals(Periods.NEW_YEAR) ? "" : periods.yearStarts());
    }

    String title() {
        return "The series " + Messages.quote(name);
    }
}
