package io.github.snowflakeid.sql;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.internal.Layouts;
import io.github.snowflakeid.internal.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Scripts with which a database makes the same IDs as the application, for writers that have no generator. */
public final class IdSql {
    private static final Map<String, IdLayout> PRESETS = Map.of(
            "twitter",
            IdLayout.TWITTER,
            "discord",
            IdLayout.DISCORD,
            "instagram",
            IdLayout.INSTAGRAM,
            "sonyflake",
            IdLayout.SONYFLAKE,
            "javascript",
            IdLayout.JAVASCRIPT);

    private IdSql() {}

    /**
     * Writes a script for PostgreSQL, which needs no extension and can be run again. It defines {@code snowflake_next_id()},
     * {@code snowflake_time(bigint)} and {@code snowflake_min_id(timestamptz)} in the current schema. It fails if another
     * schema of the database, or an application that keeps its marks there, has the worker ID.
     *
     * @param layout the application's layout
     * @param workerId the database's worker ID, in datacenter 0; keep it out of every application's pool
     * @return the script
     * @throws IllegalArgumentException if the worker ID does not fit the layout, or timestamp and sequence take nearly all bits
     */
    public static String postgresql(IdLayout layout, int workerId) {
        int countBits = 63 - layout.timestampBits();
        // Each connection wastes a count while another enters a new tick, and those must never carry into the tick.
        if ((1L << countBits) - (1L << layout.sequenceBits()) < 1 << 16) {
            throw new IllegalArgumentException(Messages.of(
                    "The layout (" + layout + ") leaves no room in a sequence of PostgreSQL.",
                    "Give the timestamp fewer bits."));
        }
        Map<String, Object> values = Map.ofEntries(
                Map.entry("nodeBits", layout.encode(new IdParts(layout.epoch(), 0, workerId, 0))),
                Map.entry("worker", workerId),
                Map.entry("layout", layout),
                Map.entry("signature", Layouts.sqlSignature(layout)),
                Map.entry("epoch", layout.epoch().toEpochMilli()),
                Map.entry("tick", layout.tick().toMillis()),
                Map.entry("lastTick", (1L << layout.timestampBits()) - 1),
                Map.entry("countBits", countBits),
                Map.entry("spareMask", (1L << countBits) - (1L << layout.sequenceBits())),
                Map.entry("timeShift", layout.datacenterBits() + layout.workerBits() + layout.sequenceBits()),
                Map.entry("sequenceMask", (1L << layout.sequenceBits()) - 1),
                Map.entry("sequenceShift", Layouts.sequenceShift(layout)));
        try (InputStream template = Objects.requireNonNull(IdSql.class.getResourceAsStream("postgresql.sql"))) {
            return Pattern.compile("\\$\\{(\\w+)}")
                    .matcher(new String(template.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(name -> String.valueOf(values.get(name.group(1))));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read postgresql.sql from the library's jar", e);
        }
    }

    /**
     * Prints the script for PostgreSQL, for a migration file.
     *
     * @param arguments {@code worker-id=1023}, and any keys of {@code snowflake.layout}, such as {@code preset=discord} or {@code epoch=2024-01-01T00:00:00Z}
     */
    public static void main(String[] arguments) {
        Map<String, String> given = new HashMap<>();
        Arrays.stream(arguments)
                .map(argument -> argument.split("=", 2))
                .forEach(pair -> given.put(pair[0], pair.length > 1 ? pair[1].strip() : ""));
        try {
            String preset = Objects.requireNonNullElse(given.remove("preset"), "twitter")
                    .toLowerCase(Locale.ROOT);
            String workerId = given.remove("worker-id");
            if (workerId == null || !PRESETS.containsKey(preset)) {
                throw new IllegalArgumentException("The worker ID is missing, or the preset is unknown");
            }
            IdLayout.Builder layout = PRESETS.get(preset).toBuilder();
            given.forEach((key, value) -> set(layout, key, value));
            System.out.print(postgresql(layout.build(), Integer.parseInt(workerId)));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    Messages.of(
                            "No script was written: " + e.getMessage() + ".",
                            "Give worker-id=1023, and any of preset=twitter, epoch=2024-01-01T00:00:00Z, tick=1ms, timestamp-bits, datacenter-bits, worker-bits and sequence-bits."),
                    e);
        }
    }

    private static void set(IdLayout.Builder layout, String key, String value) {
        switch (key) {
            case "epoch" -> layout.epoch(Instant.parse(value));
            case "tick" -> layout.tick(Duration.ofMillis(Long.parseLong(value.replaceFirst("ms$", ""))));
            case "timestamp-bits" -> layout.timestampBits(Integer.parseInt(value));
            case "datacenter-bits" -> layout.datacenterBits(Integer.parseInt(value));
            case "worker-bits" -> layout.workerBits(Integer.parseInt(value));
            case "sequence-bits" -> layout.sequenceBits(Integer.parseInt(value));
            default -> throw new IllegalArgumentException(Messages.quote(key) + " is no key");
        }
    }
}
