package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Refuses keys that were meant for us but are not ours: ignoring one would silently choose another strategy or layout.
 * The prefix is shared with users of the Snowflake data warehouse, whose keys are left alone.
 */
final class NearMisses {

    /** Keys of the warehouse that are a slip away from one of ours. */
    private static final Set<String> WAREHOUSE_KEYS = Set.of("endpoint");

    private NearMisses() {}

    static void check(ConfigurableEnvironment environment, List<KnownKey> known) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            // Kubernetes invents variables such as SNOWFLAKE_ETCD_PORT.
            if (source instanceof EnumerablePropertySource<?> listed
                    && !(source instanceof SystemEnvironmentPropertySource)) {
                for (String name : listed.getPropertyNames()) {
                    int at = name.toLowerCase(Locale.ROOT).indexOf(KnownKey.PREFIX);
                    refuseUnquotedFormat(name);
                    // The first key of a file may follow a byte order mark.
                    if (at >= 0
                            && at <= 3
                            && name.substring(0, at).chars().allMatch(c -> c > 127)
                            && !String.valueOf(source.getProperty(name)).isBlank()) {
                        check(name.substring(at + KnownKey.PREFIX.length()), source, known);
                    }
                }
            }
        }
    }

    /** YAML reads a text in braces as a map with empty values, and the counter would keep its default format. */
    private static void refuseUnquotedFormat(String name) {
        int format = name.indexOf(".format.number");
        if (format > 0 && name.startsWith(KnownKey.PREFIX + "counters.")) {
            throw new SettingException(
                    Messages.quote(name.substring(0, format) + ".format")
                            + " was read as a map, because it starts with a brace.",
                    "Put the value in quotes.");
        }
    }

    private static void check(String key, PropertySource<?> source, List<KnownKey> known) {
        String meant = meant(key.substring(0, Math.min(key.length(), 100)), known);
        if (meant != null) {
            // The value stays out of the message: a misspelt key may hold a password.
            throw new SettingException(
                    Messages.quote(KnownKey.PREFIX + key) + " (in " + source.getName()
                            + ") is not a setting, and would be ignored.",
                    "Did you mean " + KnownKey.PREFIX + meant + "? Otherwise remove it.");
        }
    }

    /** The key to suggest, or null if this one is ours or unrelated. */
    private static @Nullable String meant(String typed, List<KnownKey> known) {
        List<KnownKey> keys = known.stream().map(ours -> ours.forEntryOf(typed)).toList();
        String key = relaxed(typed).replace('[', '.').replace("]", "");
        String withoutIndex = key.replaceFirst("\\.[0-9]+$", "");
        if (WAREHOUSE_KEYS.contains(key)
                || keys.stream().anyMatch(ours -> relaxed(ours.name()).equals(ours.list() ? withoutIndex : key))) {
            return null;
        }
        String letters = letters(typed);
        for (KnownKey ours : keys) {
            if (ours.mistakenAs().stream().map(NearMisses::letters).anyMatch(letters::equals)) {
                return ours.name();
            }
        }
        List<KnownKey> group = keys.stream()
                .filter(ours -> !ours.closedGroup().isEmpty() && key.startsWith(relaxed(ours.closedGroup())))
                .toList();
        String word = group.isEmpty()
                ? letters
                : letters.substring(Math.min(
                        letters.length(), letters(group.get(0).closedGroup()).length()));
        KnownKey nearest = Collections.min(keys, Comparator.comparingInt(ours -> distanceTo(ours, letters, word)));
        if (distanceTo(nearest, letters, word) <= (letters.length() < 8 ? 1 : 2)) {
            return nearest.name();
        }
        return group.stream()
                .map(KnownKey::name)
                .min(Comparator.comparingInt(ours -> edits(key, relaxed(ours))))
                .orElse(null);
    }

    /** Measures to the whole key, and to its last word for a key that lacks its group or has the wrong one. */
    private static int distanceTo(KnownKey ours, String letters, String word) {
        String ourWord = relaxed(ours.name().substring(ours.name().lastIndexOf('.') + 1));
        int whole = edits(letters, letters(ours.name()));
        return ours.commonWord() ? whole : Math.min(whole, edits(word, ourWord));
    }

    private static String letters(String key) {
        return relaxed(key).replaceAll("\\[.*|\\.", "");
    }

    private static String relaxed(String key) {
        return key.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /** Levenshtein distance. */
    private static int edits(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
