package io.github.snowflakeid.internal.numbering;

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

    public String at(long millis) {
        return of(dateAt(millis));
    }

    public LocalDate dateAt(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
    }

    /** The last day of the period that holds this date. */
    LocalDate lastDay(LocalDate date) {
        return switch (reset) {
            case NEVER -> LocalDate.MAX;
            case DAILY -> date;
            case MONTHLY -> YearMonth.from(date).atEndOfMonth();
            case YEARLY -> {
                // A year that starts on 29 February starts on 1 March where there is no such day.
                int next = startOfYear(date).getYear() + 1;
                yield yearStarts.atYear(next).minusDays(yearStarts.isValidYear(next) ? 1 : 0);
            }
        };
    }

    LocalDate startOfYear(LocalDate date) {
        return yearStarts.atYear(date.getYear() - (MonthDay.from(date).isBefore(yearStarts) ? 1 : 0));
    }
}
