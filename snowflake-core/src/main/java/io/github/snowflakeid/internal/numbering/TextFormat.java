package io.github.snowflakeid.internal.numbering;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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
    private static final Pattern DATE = Pattern.compile("\\{(date|end):([^{}]+)}");
    private static final Pattern QUOTED = Pattern.compile("'[^']*'");
    private static final Pattern FINER_THAN_A_YEAR = Pattern.compile("[A-Za-z&&[^Guyp]]");
    private static final int LONGEST = 200;

    /** Twelve years hold every way in which weeks and leap days make two dates look alike. */
    private static final int DAYS_CHECKED = 12 * 366;

    /** What stands before and after the number on one day, which lasts from {@code from} to before {@code until}. */
    public record Day(long from, long until, String period, String before, String after) {}

    /** How a format fared on the days checked. It is refused if there is a problem. */
    record Trial(boolean showsStartOfYear, String problem, String fix) {

        static final Trial SHOWS_DATE = new Trial(false, "", "");
        static final Trial SHOWS_START_OF_YEAR = new Trial(true, "", "");
        static final Trial CHANGES_WIDTH = new Trial(
                false,
                "its date changes in width, so two texts could be read alike.",
                "Use fields of a fixed width, such as yyyy, MM and dd.");

        boolean passed() {
            return problem.isEmpty();
        }
    }

    /** Writes a piece of the format, given the real date and the one that is shown for it. */
    private interface Piece {
        String write(LocalDate date, LocalDate shown);
    }

    private final String subject;
    private final String format;
    private final Periods periods;
    private final Piece before;
    private final Piece after;
    private final int width;
    private final boolean showsStartOfYear;

    /** Checks the syntax alone. {@link TextFormats} has the format tried before anyone uses it. */
    TextFormat(String subject, String format, Periods periods, boolean ofSeries) {
        this.subject = subject;
        this.format = format;
        this.periods = periods;
        Matcher number = NUMBER.matcher(format);
        if (format.length() > LONGEST || !number.find() || (!ofSeries && (hasScope() || hasEnd()))) {
            throw malformed();
        }
        width = number.group(1) == null ? 0 : Integer.parseInt(number.group(1));
        before = parse(format.substring(0, number.start()));
        after = parse(format.substring(number.end()));
        showsStartOfYear = false;
        if (hasEnd() && periods.reset() == Reset.NEVER) {
            throw refusal(
                    "it shows the end of a period, but the series never resets.", "Set a reset, or remove the {end}.");
        }
    }

    private TextFormat(TextFormat untried, boolean showsStartOfYear) {
        subject = untried.subject;
        format = untried.format;
        periods = untried.periods;
        before = untried.before;
        after = untried.after;
        width = untried.width;
        this.showsStartOfYear = showsStartOfYear;
    }

    public boolean hasScope() {
        return format.contains(SCOPE);
    }

    /** Whether the texts depend on the day. */
    public boolean hasDate() {
        return format.contains("{date:") || hasEnd();
    }

    private boolean hasEnd() {
        return format.contains("{end:");
    }

    public Day on(LocalDate date) {
        LocalDate shown = showsStartOfYear ? periods.startOfYear(date) : date;
        return new Day(
                startOf(date),
                startOf(date.plusDays(1)),
                periods.of(date),
                before.write(date, shown),
                after.write(date, shown));
    }

    public String text(Day day, long number) {
        String digits = Long.toString(number);
        return day.before() + "0".repeat(Math.max(0, width - digits.length())) + digits + day.after();
    }

    /** Returns the format as its trial found that it must be written, or refuses it. */
    TextFormat after(Trial trial) {
        if (!trial.passed()) {
            throw refusal(trial.problem(), trial.fix());
        }
        return new TextFormat(this, trial.showsStartOfYear());
    }

    /** Two fiscal years share each calendar year, so a date too coarse to part them gives way to the year's first day. */
    Trial tryOut() {
        Trial real = tryOut(UnaryOperator.identity(), periods::of);
        if (real.passed() || real.equals(Trial.CHANGES_WIDTH)) {
            return real;
        }
        Trial coarse = tryOut(periods::startOfYear, periods::of);
        return coarse.passed() ? Trial.SHOWS_START_OF_YEAR : coarse.equals(Trial.CHANGES_WIDTH) ? coarse : real;
    }

    Trial tryWidth() {
        return tryOut(UnaryOperator.identity(), date -> "");
    }

    /** Tries the format on every day of some years, which is surer than reasoning about pattern letters. */
    private Trial tryOut(UnaryOperator<LocalDate> shown, Function<LocalDate, String> periodOf) {
        LocalDate first = LocalDate.of(2024, 1, 1);
        int beforeWidth = before.write(first, first).length();
        int afterWidth = after.write(first, first).length();
        Map<String, String> seen = new HashMap<>();
        for (int day = 0; day < DAYS_CHECKED; day++) {
            LocalDate date = first.plusDays(day);
            String head = before.write(date, shown.apply(date));
            String tail = after.write(date, shown.apply(date));
            if (head.length() != beforeWidth || tail.length() != afterWidth) {
                return Trial.CHANGES_WIDTH;
            }
            String period = periodOf.apply(date);
            String earlier = seen.put(head + tail, period);
            if (earlier != null && !earlier.equals(period)) {
                return new Trial(
                        false,
                        "texts would repeat, because " + earlier + " and " + period + " look the same in it.",
                        "Give it a date that is as fine as the reset, such as {date:yyyyMMdd}.");
            }
        }
        return Trial.SHOWS_DATE;
    }

    private Piece parse(String part) {
        Matcher field = DATE.matcher(part);
        if (!field.find()) {
            String plain = part.replace(SCOPE, "");
            if (plain.contains("{") || plain.contains("}")) {
                throw malformed();
            }
            return (date, shown) -> part;
        }
        Piece head = parse(part.substring(0, field.start()));
        Piece middle = field(field.group(1), field.group(2));
        Piece tail = parse(part.substring(field.end()));
        return (date, shown) -> head.write(date, shown) + middle.write(date, shown) + tail.write(date, shown);
    }

    private Piece field(String name, String pattern) {
        DateTimeFormatter formatter = formatter(pattern);
        if (name.equals("end")) {
            return (date, shown) -> formatter.format(periods.lastDay(date));
        }

        // Beside an end, a bare year names the fiscal year, so that 26-27 does not turn into 27-27 in January.
        if (hasEnd() && !FINER_THAN_A_YEAR.matcher(lettersOf(pattern)).find()) {
            return (date, shown) -> formatter.format(periods.startOfYear(date));
        }
        return (date, shown) -> formatter.format(shown);
    }

    private static String lettersOf(String pattern) {
        return QUOTED.matcher(pattern).replaceAll("");
    }

    private DateTimeFormatter formatter(String pattern) {
        String letters = lettersOf(pattern);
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
                        + " characters with one {number} or {number:4}, any {date:yyyyMMdd}, and no other braces. A series may also have {scope} and {end:yy}.");
    }

    private SettingException refusal(String problem, String fix) {
        return new SettingException(subject + " is " + Messages.quote(format) + ": " + problem, fix);
    }
}
