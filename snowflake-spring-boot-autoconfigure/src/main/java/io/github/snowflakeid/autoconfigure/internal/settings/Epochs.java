package io.github.snowflakeid.autoconfigure.internal.settings;

import io.github.snowflakeid.internal.SettingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** Reads an epoch, and refuses every form whose meaning would be a guess. */
public final class Epochs {

    private static final String KEY = "layout.epoch";

    /** As milliseconds this is 1973; as seconds, the year 5138. */
    private static final long LOOKS_LIKE_SECONDS = 100_000_000_000L;

    private Epochs() {}

    public static Instant parse(String typed) {
        String text = typed.length() > 64 ? "" : typed.strip().toUpperCase(Locale.ROOT);
        try {
            if (text.matches("[0-9]([0-9_]*[0-9])?L?")) {
                return ofMillis(typed, Long.parseLong(text.replace("_", "").replace("L", "")));
            }
            return text.length() == 10
                    ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
                    : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        } catch (DateTimeException | NumberFormatException e) {
            throw new SettingException(
                    KEY,
                    typed,
                    "ambiguous, or not a time. A date needs its year first, and a time of day needs an offset.",
                    "Write a date (2024-01-01, midnight UTC), an instant (2024-01-01T00:00:00Z) or Unix milliseconds.");
        }
    }

    private static Instant ofMillis(String typed, long millis) {
        if (millis != 0 && millis < LOOKS_LIKE_SECONDS) {
            throw new SettingException(
                    KEY,
                    typed,
                    "it looks like seconds, but a number means milliseconds.",
                    "Write " + millis + "000, or a date such as 2024-01-01.");
        }
        return Instant.ofEpochMilli(millis);
    }
}
