package io.github.snowflakeid.autoconfigure.series;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.Periods;
import io.github.snowflakeid.series.internal.Series;
import io.github.snowflakeid.series.internal.SeriesSettings;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The gapless series.
 *
 * @param series Gapless series by name, each injected with its name as a qualifier.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record SeriesProperties(@DefaultValue Map<String, Entry> series) implements OwnProperties {

    /** An entry with nothing under it has the defaults. */
    Series series(String name, InstantSource clock, Supplier<DataSource> database) {
        Entry own = series.getOrDefault(name, new Binder(List.of()).bindOrCreate("none", Entry.class));
        String keys = "series." + name + ".";
        Periods periods = new Periods(
                own.reset(), TypedValues.zone(keys + "zone", own.zone()), day(keys + "year-starts", own.yearStarts()));
        return Series.declared(
                new SeriesSettings(name, own.chronological(), own.shared(), clock, database),
                own.start(),
                periods,
                own.format());
    }

    private static MonthDay day(String key, String typed) {
        try {
            // A year that is no leap year also refuses February 29.
            return MonthDay.from(LocalDate.parse(
                    "2001-" + typed.strip(),
                    DateTimeFormatter.ofPattern("uuuu-M-d", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT)));
        } catch (DateTimeException e) {
            throw new SettingException(
                    key,
                    typed,
                    "not a day of every year in the form month-day.",
                    "Write the month, a hyphen and the day, such as 04-01 for April 1.");
        }
    }

    /**
     * One series.
     *
     * @param start First number of each scope and period.
     * @param reset When the series begins again at its start.
     * @param zone Time zone that decides today's date.
     * @param format Form of the series' texts.
     * @param yearStarts Month and day on which a yearly series begins again.
     * @param chronological Whether to refuse a date before the latest one of the same scope and period.
     * @param shared Whether all tenants are meant to share the numbers that are taken with no scope.
     */
    record Entry(
            @DefaultValue("" + Defaults.COUNTER_START) Long start,
            @DefaultValue("never") IdCounters.Reset reset,
            @DefaultValue(Defaults.COUNTER_ZONE) String zone,
            @DefaultValue(Defaults.COUNTER_FORMAT) String format,
            @DefaultValue("01-01") String yearStarts,
            @DefaultValue("false") Boolean chronological,
            @DefaultValue("false") Boolean shared) {}
}
