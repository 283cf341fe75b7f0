package io.github.snowflakeid.internal;

import java.time.Duration;
import java.util.Locale;

/** A setting that cannot work. The message names the property, its value and the fix. */
public class SettingException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    /** For a problem with one value; {@code key} is the part after {@code snowflake.}. */
    public SettingException(String key, Object value, String problem, String fix) {
        this("snowflake." + key + " is " + Messages.quote(value) + ": " + problem, fix);
    }

    /** For a problem that names its own properties. */
    public SettingException(String problem, String fix) {
        super(Messages.of(problem, fix));
        this.problem = problem;
        this.fix = fix;
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }

    /** Returns the value if it is within the bounds. */
    public static int inRange(String key, int value, int min, int max) {
        return (int) inRange(key, (long) value, min, max);
    }

    /** Returns the value if it is within the bounds. */
    public static long inRange(String key, long value, long min, long max) {
        if (value < min || value > max) {
            throw new SettingException(key, value, "out of range.", "Use a value from " + min + " to " + max + ".");
        }
        return value;
    }

    /** Returns the value if it is within the bounds. */
    public static Duration inRange(String key, Duration value, Duration min, Duration max) {
        if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw new SettingException(
                    key, text(value), "out of range.", "Use a duration from " + text(min) + " to " + text(max) + ".");
        }
        return value;
    }

    /** Returns this exception, with its cause set. */
    public SettingException because(Throwable cause) {
        initCause(cause);
        return this;
    }

    private static String text(Duration duration) {
        return duration.toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
