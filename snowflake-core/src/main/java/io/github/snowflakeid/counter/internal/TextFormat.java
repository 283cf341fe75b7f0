package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A counter's format. Two texts differ if their periods or their numbers do: what stands around the number has one width
 * on every day, and differs between periods.
 */
final class TextFormat {

    private static final Pattern NUMBER = Pattern.compile("\\{number(?::([1-9][0-9]?))?}");
    private static final Pattern DATE = Pattern.compile("\\{date:([^{}]+)}");
    private static final int LONGEST = 200;

    /** Twelve years hold every way in which weeks and leap days make two dates look alike. */
    private static final int DAYS_CHECKED = 12 * 366;

    /** What stands before and after the number on one day, which lasts from {@code from} to before {@code until}. */
    record Day(long from, long until, String period, String before, String after) {}

    private final CounterSettings settings;
    private final Function<LocalDate, String> before;
    private final Function<LocalDate, String> after;
    private final int width;

    TextFormat(CounterSettings settings) {
        this.settings = settings;
        String format = settings.format();
        Matcher number = NUMBER.matcher(format);
        if (format.length() > LONGEST || !number.find()) {
            throw malformed();
        }
        width = number.group(1) == null ? 0 : Integer.parseInt(number.group(1));
        before = parse(format.substring(0, number.start()));
        after = parse(format.substring(number.end()));
    }

    boolean hasDate() {
        return settings.format().contains("{date:");
    }

    Day dayAt(long millis) {
        LocalDate date = settings.dateAt(millis);
        return new Day(
                startOf(date),
                startOf(date.plusDays(1)),
                settings.periodOf(date),
                before.apply(date),
                after.apply(date));
    }

    String text(Day day, long number) {
        String digits = Long.toString(number);
        return day.before() + "0".repeat(Math.max(0, width - digits.length())) + digits + day.after();
    }

    /** Tries the format on every day of some years, which is surer than reasoning about pattern letters. */
    void refuseIfItRepeats() {
        LocalDate first = LocalDate.of(2024, 1, 1);
        int beforeWidth = before.apply(first).length();
        int afterWidth = after.apply(first).length();
        Map<String, String> periods = new HashMap<>();
        for (int day = 0; day < DAYS_CHECKED; day++) {
            LocalDate date = first.plusDays(day);
            String around = before.apply(date) + after.apply(date);
            if (before.apply(date).length() != beforeWidth || around.length() != beforeWidth + afterWidth) {
                throw refusal(
                        "its date changes in width, so two texts could be read alike.",
                        "Use fields of a fixed width, such as yyyy, MM and dd.");
            }
            String period = settings.periodOf(date);
            String earlier = periods.put(around, period);
            if (earlier != null && !earlier.equals(period)) {
                throw refusal(
                        "texts would repeat, because " + earlier + " and " + period + " look the same in it.",
                        "Give it a date that is as fine as snowflake." + settings.key("reset")
                                + ", such as {date:yyyyMMdd}.");
            }
        }
    }

    private Function<LocalDate, String> parse(String part) {
        Matcher date = DATE.matcher(part);
        if (!date.find()) {
            if (part.contains("{") || part.contains("}")) {
                throw malformed();
            }
            return any -> part;
        }
        Function<LocalDate, String> head = parse(part.substring(0, date.start()));
        DateTimeFormatter formatter = formatter(date.group(1));
        Function<LocalDate, String> tail = parse(part.substring(date.end()));
        return day -> head.apply(day) + formatter.format(day) + tail.apply(day);
    }

    private DateTimeFormatter formatter(String pattern) {
        try {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
            formatter.formatTo(LocalDate.of(2024, 1, 1), new StringBuilder());
            return formatter;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw refusal(
                    "its date cannot be written (" + Messages.causes(e) + ").",
                    "Use the letters of DateTimeFormatter for a date with no time of day, such as yyyyMMdd.");
        }
    }

    private long startOf(LocalDate date) {
        return date.atStartOfDay(settings.zone()).toInstant().toEpochMilli();
    }

    private SettingException malformed() {
        return refusal(
                "not a format.",
                "Write up to " + LONGEST
                        + " characters with one {number} or {number:4}, any {date:yyyyMMdd}, and no other braces.");
    }

    private SettingException refusal(String problem, String fix) {
        return new SettingException(settings.key("format"), settings.format(), problem, fix);
    }
}
