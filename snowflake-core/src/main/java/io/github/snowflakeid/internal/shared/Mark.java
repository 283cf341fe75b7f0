package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.internal.Formats;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node's entry in a shared store. Stored format: {@code snowflake-mark/1 until=<Unix ms> token=<32 hex digits>
 * <held|released>}.
 *
 * <p>No text is ever stored twice: a claim brings a new token, an extension a higher mark, and a release is a token's
 * last write. So the text is its own version, and unlike a counter it cannot come round again after a wipe.
 */
record Mark(long until, String token, boolean released) {

    static String key(int node) {
        return Formats.MARKS + node;
    }

    /** The first mark of a new token. */
    static Mark held(long until) {
        return new Mark(until, Chance.token(), false);
    }

    /** Null for anything but exactly what {@link #text} writes. */
    static @Nullable Mark parse(@Nullable String text) {
        String[] fields = text == null || text.length() > 255
                ? new String[0]
                : text.replace('=', ' ').split(" ", -1);
        if (fields.length != 6 || fields[4].length() != 32 || !fields[4].chars().allMatch(HexFormat::isHexDigit)) {
            return null;
        }
        try {
            Mark mark = new Mark(Long.parseLong(fields[2]), fields[4], fields[5].equals("released"));
            return mark.until >= 0
                            && mark.until <= Formats.HIGHEST_MARK
                            && mark.text().equals(text)
                    ? mark
                    : null;
        } catch (NumberFormatException unreadable) {
            return null;
        }
    }

    /** Whether a store that keeps its writes could never show the second text after the first. */
    static boolean wentBack(@Nullable String before, @Nullable String after) {
        if (Objects.equals(before, after)) {
            return false;
        }
        Mark first = parse(before);
        Mark second = parse(after);
        if (first == null || second == null) {
            return first != null && after == null;
        }
        if (first.released) {
            return second.until < first.until || (!second.released && second.token.equals(first.token));
        }
        return !second.released && second.token.equals(first.token) && second.until < first.until;
    }

    static boolean isNewer(String text) {
        return Formats.isNewer(text, Formats.MARK);
    }

    String text() {
        return Formats.MARK + "1 until=" + until + " token=" + token + (released ? " released" : " held");
    }
}
