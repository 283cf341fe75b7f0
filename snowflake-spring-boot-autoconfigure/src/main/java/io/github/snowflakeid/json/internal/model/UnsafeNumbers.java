package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.internal.Messages;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;

/** What {@code snowflake.json.unsafe-numbers} does with a {@code long} that JavaScript would round. */
public final class UnsafeNumbers {
    /** The values of the setting. */
    public enum Mode {
        WARN,
        STRING,
        IGNORE
    }

    private static final long MAX_SAFE = (1L << 53) - 1;

    /** The keys of a map may be data, so there can be any number of names. */
    private static final int MAX_WARNINGS = 50;

    private final Mode mode;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    public UnsafeNumbers(Mode mode) {
        this.mode = mode;
    }

    public static boolean isUnsafe(long value) {
        return value > MAX_SAFE || value < -MAX_SAFE;
    }

    public boolean watches() {
        return mode != Mode.IGNORE;
    }

    /** Reports an unsafe number in this place, and tells whether to write it as a string. */
    public boolean quotes(String place) {
        if (mode == Mode.WARN && warned.size() < MAX_WARNINGS && !warned.contains(place) && warned.add(place)) {
            LogFactory.getLog(UnsafeNumbers.class)
                    .warn(
                            Messages.of(
                                    "JSON has a number beyond 2^53 in " + Messages.quote(place)
                                            + ", which JavaScript rounds.",
                                    "Put @JsonStringId on the property, or set snowflake.json.unsafe-numbers to string. If no JavaScript reads it, set that to ignore."));
        }
        return mode == Mode.STRING;
    }
}
