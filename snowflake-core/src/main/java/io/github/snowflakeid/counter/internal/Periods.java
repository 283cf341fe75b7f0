package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.YearMonth;
import java.time.ZoneId;

/** The periods in each of which a counter or a series begins again. */
public record Periods(Reset reset, ZoneId zone, MonthDay yearStarts) {

    public static final MonthDay NEW_YEAR = MonthDay.of(1, 1);

    /** Stored format: the name of the period that holds this date. A year is named after the one in which it starts. */
    public String of(LocalDate date) {
        return switch (reset) {
            case NEVER -> "all";
            case DAILY -> date.toString();
            case MONTHLY -> YearMonth.from(date).toString();
            case YEARLY -> Integer.toString(startOfYear(date).getYear());
        };
    }

    String at(long millis) {
        return of(dateAt(millis));
    }

    public LocalDate dateAt(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
    }

    LocalDate startOfYear(LocalDate date) {
        return yearStarts.atYear(date.getYear() - (MonthDay.from(date).isBefore(yearStarts) ? 1 : 0));
    }
}
