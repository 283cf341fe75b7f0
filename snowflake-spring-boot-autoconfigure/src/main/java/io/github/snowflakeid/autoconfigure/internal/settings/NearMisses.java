package io.github.snowflakeid.autoconfigure.internal.settings;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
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
public final class NearMisses {

    private final @Nullable ClassLoader loader;
    private final List<KnownKey> known = new ArrayList<>();
    private @Nullable Iterator<String> unread;

    public NearMisses(@Nullable ClassLoader loader) {
        this.loader = loader;
    }

    public void check(ConfigurableEnvironment environment) {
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
                        check(name.substring(at + KnownKey.PREFIX.length()), source);
                    }
                }
            }
        }
    }

    /** YAML reads a text in braces as a map with empty values, and the counter would keep its default format. */
    private static void refuseUnquotedFormat(String name) {
        int format = name.indexOf(".format.");
        if (format >= 0 && name.matches("snowflake\\.(counters|series)\\..*\\.format\\.number.*")) {
            throw new SettingException(
                    Messages.quote(name.substring(0, format) + ".format")
                            + " was read as a map, because it starts with a brace.",
                    "Put the value in quotes.");
        }
    }

    private void check(String key, PropertySource<?> source) {
        String advice = advice(key.substring(0, Math.min(key.length(), 100)));
        if (advice != null) {
            // The value stays out of the message: a misspelt key may hold a password.
            throw new SettingException(
                    Messages.quote(KnownKey.PREFIX + key) + " (in " + source.getName()
                            + ") is not a setting, and would be ignored.",
                    advice);
        }
    }

    /** What to write instead, or null if the key is ours or unrelated. */
    private @Nullable String advice(String typed) {
        String key = relaxed(typed).replace('[', '.').replace("]", "");
        String withoutIndex = key.replaceFirst("\\.[0-9]+$", "");
        List<KnownKey> keys = new ArrayList<>();
        while (keys.size() < known.size() || readMore()) {
            KnownKey ours = known.get(keys.size()).forEntryOf(typed);
            if (relaxed(ours.name()).equals(ours.list() ? withoutIndex : key)) {
                return null;
            }
            keys.add(ours);
        }
        String letters = letters(typed);
        KnownKey nearest = Collections.min(keys, Comparator.comparingInt(ours -> distance(letters, ours)));
        if (distance(letters, nearest) <= (letters.length() < 8 ? 1 : 2)) {
            return "Did you mean " + KnownKey.PREFIX + nearest.name() + "? Otherwise remove it.";
        }
        List<String> group = keys.stream()
                .filter(ours -> !ours.closedGroup().isEmpty() && key.startsWith(relaxed(ours.closedGroup())))
                .map(ours -> KnownKey.PREFIX + ours.name())
                .toList();
        return group.isEmpty() ? null : "Remove it, or use one of " + String.join(", ", group) + ".";
    }

    /** Loads the next record of settings, so that a key that is right costs only the records up to its own. */
    private boolean readMore() {
        if (unread == null) {
            unread = KnownKey.records(loader).iterator();
        }
        return unread.hasNext() && known.addAll(KnownKey.of(unread.next(), loader));
    }

    private static int distance(String letters, KnownKey ours) {
        boolean knownMistake =
                ours.mistakenAs().stream().map(NearMisses::letters).anyMatch(letters::equals);
        return knownMistake ? 0 : edits(letters, letters(ours.name()));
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
