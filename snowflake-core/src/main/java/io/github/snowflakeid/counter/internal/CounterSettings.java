package io.github.snowflakeid.counter.internal;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.Periods;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** A counter's checked settings, and the names under which it is stored. */
public record CounterSettings(
        String namespace,
        String name,
        long start,
        Reset reset,
        ZoneId zone,
        String format,
        long minBlock,
        long maxBlock,
        boolean mustExist,
        InstantSource clock,
        Log log) {

    private static final long LARGEST_BLOCK = 1_000_000_000_000L;
    private static final Pattern NOT_PLAIN = Pattern.compile("[^A-Za-z0-9_-]");

    public CounterSettings {
        SettingException.inRange(key(name, "start"), start, 0, Long.MAX_VALUE - 1);
        SettingException.inRange(key(name, "max-block"), maxBlock, 1, LARGEST_BLOCK);
        SettingException.inRange(key(name, "min-block"), minBlock, 1, maxBlock);
    }

    public static String requireName(String what, String name) {
        if (name.isBlank() || name.length() > 200) {
            throw new SettingException(
                    "The " + what + " " + Messages.quote(name) + " is not valid.", "Use 1 to 200 characters.");
        }
        return name;
    }

    /** Stored format. The name is there for operators, and the hash keeps counters apart. */
    String storeNamespace() {
        return "counter." + plain(name) + "."
                + HexFormat.of().toHexDigits(Hashes.of(namespace.length() + ":" + namespace + name));
    }

    Periods periods() {
        return new Periods(reset, zone, Periods.NEW_YEAR);
    }

    /** Whether a running counter can go on under the other settings. No zone can make a text repeat. */
    boolean admits(CounterSettings other) {
        return equals(new CounterSettings(
                other.namespace,
                other.name,
                other.start,
                other.reset,
                zone,
                other.format,
                other.minBlock,
                other.maxBlock,
                mustExist,
                other.clock,
                other.log));
    }

    /** How messages name the counter. */
    String title() {
        return "The counter " + Messages.quote(name);
    }

    /** The part of a property after {@code snowflake.}. */
    String key(String setting) {
        return key(name, setting);
    }

    private static String key(String name, String setting) {
        return "counters." + plain(name) + "." + setting;
    }

    private static String plain(String name) {
        String plain = NOT_PLAIN.matcher(name).replaceAll("_");
        return plain.substring(0, Math.min(32, plain.length()));
    }
}
