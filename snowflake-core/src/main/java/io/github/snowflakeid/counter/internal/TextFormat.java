package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The format of a counter or a series. Two texts differ if their periods or their numbers do: what stands around the number has one width
 * on every day, and differs between periods.
 */
public final class TextFormat {

    public static final String SCOPE = "{scope}";

    private static final Pattern NUMBER = Pattern.compile("\\{number(?::([1-9][0-9]?))?}");
    private static final Pattern DATE = Pattern.compile("\\{date:([^{}]+)}");
    private static final int LONGEST = 200;

    /** Twelve years hold every way in which weeks and leap days make two dates look alike. */
    private static final int DAYS_CHECKED = 12 * 366;

    /** What stands before and after the number on one day, which lasts from {@code from} to before {@code until}. */
    public record Day(long from, long until, String period, String before, String after) {}

    /** Trying a format takes milliseconds, so the outcome is kept for all tenants who share it. */
    private static final Map<List<Object>, Boolean> SHOWS_START_OF_YEAR = new ConcurrentHashMap<>();

    private final String keys;
    private final String format;
    private final Periods periods;
    private final Function<LocalDate, String> before;
    private final Function<LocalDate, String> after;
    private final int width;
    private final boolean showsStartOfYear;

    /**
     * Refuses a format whose texts could repeat.
     *
     * @param keys what its settings start with, after {@code snowflake.}
     * @param scoped whether the format may hold <code>{scope}</code>, which is left in the texts
     */
    public TextFormat(String keys, String format, Periods periods, boolean scoped) {
        this.keys = keys;
        this.format = format;
        this.periods = periods;
        Matcher number = NUMBER.matcher(format);
        if (format.length() > LONGEST || !number.find() || (!scoped && format.contains(SCOPE))) {
            throw malformed();
        }
        width = number.group(1) == null ? 0 : Integer.parseInt(number.group(1));
        before = parse(format.substring(0, number.start()));
        after = parse(format.substring(number.end()));
        showsStartOfYear = (hasDate() || periods.reset() != Reset.NEVER)
                && SHOWS_START_OF_YEAR.computeIfAbsent(
                        List.of(format, periods.reset(), periods.yearStarts()), rule -> mustShowStartOfYear());
    }

    public boolean hasScope() {
        return format.contains(SCOPE);
    }

    boolean hasDate() {
        return format.contains("{date:");
    }

    public Day on(LocalDate date) {
        LocalDate shown = showsStartOfYear ? periods.startOfYear(date) : date;
        return new Day(
                startOf(date), startOf(date.plusDays(1)), periods.of(date), before.apply(shown), after.apply(shown));
    }

    public String text(Day day, long number) {
        String digits = Long.toString(number);
        return day.before() + "0".repeat(Math.max(0, width - digits.length())) + digits + day.after();
    }

    /** Two fiscal years share each calendar year, so a date too coarse to part them gives way to the year's first day. */
    private boolean mustShowStartOfYear() {
        Optional<String> clash = clash(UnaryOperator.identity());
        if (clash.isPresent() && clash(periods::startOfYear).isPresent()) {
            throw refusal(
                    "texts would repeat, because " + clash.get() + " look the same in it.",
                    "Give it a date that is as fine as snowflake." + keys + "reset, such as {date:yyyyMMdd}.");
        }
        return clash.isPresent();
    }

    /** Tries the format on every day of some years, which is surer than reasoning about pattern letters. */
    private Optional<String> clash(UnaryOperator<LocalDate> shown) {
        LocalDate first = LocalDate.of(2024, 1, 1);
        int beforeWidth = before.apply(first).length();
        int afterWidth = after.apply(first).length();
        Map<String, String> seen = new HashMap<>();
        for (int day = 0; day < DAYS_CHECKED; day++) {
            LocalDate date = shown.apply(first.plusDays(day));
            String head = before.apply(date);
            String tail = after.apply(date);
            if (head.length() != beforeWidth || tail.length() != afterWidth) {
                throw refusal(
                        "its date changes in width, so two texts could be read alike.",
                        "Use fields of a fixed width, such as yyyy, MM and dd.");
            }
            String period = periods.of(first.plusDays(day));
            String earlier = seen.put(head + tail, period);
            if (earlier != null && !earlier.equals(period)) {
                return Optional.of(earlier + " and " + period);
            }
        }
        return Optional.empty();
    }

    private Function<LocalDate, String> parse(String part) {
        Matcher date = DATE.matcher(part);
        if (!date.find()) {
            String plain = part.replace(SCOPE, "");
            if (plain.contains("{") || plain.contains("}")) {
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
        String letters = pattern.replaceAll("'[^']*'", "");
        if (letters.contains("Y") && !letters.contains("w")) {
            throw refusal(
                    "Y is the year of the week, which is next year's in the last days of December.",
                    "Write yyyy in place of YYYY.");
        }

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
        return date.atStartOfDay(periods.zone()).toInstant().toEpochMilli();
    }

    private SettingException malformed() {
        return refusal(
                "not a format.",
                "Write up to " + LONGEST
                        + " characters with one {number} or {number:4}, any {date:yyyyMMdd}, and no other braces. A series may also have {scope}.");
    }

    private SettingException refusal(String problem, String fix) {
        return new SettingException(keys + "format", format, problem, fix);
    }
}
