package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.numbering.Periods;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The choices of one view of a series. Only the {@link Series} that is being made from a copy changes it. */
final class View {

    Scope scope = Scope.NONE;

    @Nullable
    LocalDate date;

    String format;
    ZoneId zone;
    Reset reset;
    MonthDay yearStarts;
    long first;
    long last = Long.MAX_VALUE;

    /** Whether the reset or the year's first day was chosen in code, and so does not follow the declared one. */
    boolean hasOwnRule;

    /** Whether it fills an entity's member. Start-up has then checked that the entity belongs to no tenant. */
    boolean fillsEntities;

    View(String format, Periods periods, long first) {
        this.format = format;
        this.first = first;
        zone = periods.zone();
        reset = periods.reset();
        yearStarts = periods.yearStarts();
    }

    View copy() {
        View copy = new View(format, new Periods(reset, zone, yearStarts), first);
        copy.scope = scope;
        copy.date = date;
        copy.last = last;
        copy.hasOwnRule = hasOwnRule;
        copy.fillsEntities = fillsEntities;
        return copy;
    }

    Periods periods() {
        return new Periods(reset, zone, reset == Reset.YEARLY ? yearStarts : Periods.NEW_YEAR);
    }

    /** Stored format: the reset, and the first day of a fiscal year, as in {@code yearly--04-01}. */
    String storedRule() {
        String name = reset.name().toLowerCase(Locale.ROOT);
        return reset != Reset.YEARLY || yearStarts.equals(Periods.NEW_YEAR) ? name : name + yearStarts;
    }
}
