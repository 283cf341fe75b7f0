package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A node's entry in a shared store. Stored format: {@code snowflake-mark/1 until=<Unix ms> token=<32 hex digits>
 * <held|released>}.
 *
 * <p>No text is ever stored twice: a claim brings a new token, an extension a higher mark, and a release is a token's
 * last write. So the text is its own version, and unlike a counter it cannot come round again after a wipe.
 */
record Mark(long until, String token, boolean released) {

    /** Above the end of every layout, and low enough to add durations to. */
    static final long HIGHEST = 3L << 61;

    private static final String NAME = "snowflake-mark/";

    static String newToken() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** Null for anything but exactly what {@link #text} writes. */
    static @Nullable Mark parse(String text) {
        String[] fields = text.length() > 255 ? new String[0] : text.split("[ =]", -1);
        if (fields.length != 6 || fields[4].length() != 32 || !fields[4].chars().allMatch(HexFormat::isHexDigit)) {
            return null;
        }
        try {
            Mark mark = new Mark(Long.parseLong(fields[2]), fields[4], fields[5].equals("released"));
            return mark.until >= 0 && mark.until <= HIGHEST && mark.text().equals(text) ? mark : null;
        } catch (NumberFormatException unreadable) {
            return null;
        }
    }

    static boolean isNewer(String text) {
        return isNewer(text, NAME);
    }

    /** Whether a stored value starts with this name and a version above 1. */
    static boolean isNewer(String text, String name) {
        int end = text.indexOf(' ');
        return text.startsWith(name)
                && end > name.length()
                && end < name.length() + 4
                && text.substring(name.length(), end).matches("[2-9]|[1-9][0-9]+");
    }

    static SettingException newerFormat(String where, String text) {
        return new SettingException(
                where + " holds " + Messages.quote(text) + ", a newer format than this release can read.",
                "Upgrade this application's snowflake-spring-boot-starter.");
    }

    String text() {
        return NAME + "1 until=" + until + " token=" + token + (released ? " released" : " held");
    }
}
