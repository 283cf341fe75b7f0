package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Defaults;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.Periods;
import io.github.snowflakeid.series.internal.SeriesSettings;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.MonthDay;
import java.util.List;
import java.util.Map;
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
    SeriesSettings settings(String name, InstantSource clock) {
        Entry own = series.getOrDefault(name, new Binder(List.of()).bindOrCreate("none", Entry.class));
        String keys = "series." + name + ".";
        Periods periods = new Periods(
                own.reset(), TypedValues.zone(keys + "zone", own.zone()), day(keys + "year-starts", own.yearStarts()));
        return SeriesSettings.of(name, own.start(), periods, own.format(), clock);
    }

    private static MonthDay day(String key, String typed) {
        try {
            // A year that is no leap year also refuses February 29.
            return MonthDay.from(LocalDate.parse("2001-" + typed));
        } catch (DateTimeException e) {
            throw new SettingException(
                    key, typed, "not a day of every year.", "Write the month and the day, such as 04-01.");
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
     */
    record Entry(
            @DefaultValue("" + Defaults.COUNTER_START) Long start,
            @DefaultValue("never") IdCounters.Reset reset,
            @DefaultValue(Defaults.COUNTER_ZONE) String zone,
            @DefaultValue(Defaults.COUNTER_FORMAT) String format,
            @DefaultValue("01-01") String yearStarts) {}
}
