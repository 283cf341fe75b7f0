package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    private static final String PREFIX = "snowflake.";

    static final List<String> KEYS =
            List.of(("enabled strategy worker-id datacenter-id hostname min-worker-id max-worker-id"
                            + " namespace state-directory reserve-ahead acquire-timeout random-sequence-start layout.preset"
                            + " layout.epoch layout.tick layout.timestamp-bits layout.datacenter-bits layout.worker-bits"
                            + " layout.sequence-bits clock.max-borrow clock.max-rollback clock.max-wait etcd.endpoints etcd.prefix"
                            + " etcd.lease-ttl etcd.request-timeout etcd.username etcd.password etcd.ssl.bundle jdbc.table-name"
                            + " jdbc.initialize-schema")
                    .split(" "));

    /** Groups in which every key is ours. The warehouse has {@code snowflake.jdbc.url}. */
    private static final List<String> CLOSED_GROUPS = List.of("layout.", "clock.", "etcd.");

    /** Last words that mean something else without their group. */
    private static final Set<String> COMMON_WORDS =
            Set.of("username", "password", "prefix", "requesttimeout", "bundle", "tablename");

    /** What other generators call our keys. */
    private static final Map<String, String> ALIASES = Map.of(
            "machineid",
            "worker-id",
            "nodeid",
            "worker-id",
            "worker",
            "worker-id",
            "twepoch",
            "layout.epoch",
            "layout",
            "layout.preset",
            "etcd",
            "etcd.endpoints",
            "etcdurl",
            "etcd.endpoints",
            "etcdhost",
            "etcd.endpoints",
            "jdbctable",
            "jdbc.table-name");

    private NearMisses() {}

    static void check(ConfigurableEnvironment environment) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            // Kubernetes invents variables such as SNOWFLAKE_ETCD_PORT.
            if (source instanceof EnumerablePropertySource<?> listed
                    && !(source instanceof SystemEnvironmentPropertySource)) {
                for (String name : listed.getPropertyNames()) {
                    int at = name.toLowerCase(Locale.ROOT).indexOf(PREFIX);
                    // The first key of a file may follow a byte order mark.
                    if (at >= 0 && at <= 3 && name.substring(0, at).chars().allMatch(c -> c > 127)) {
                        check(name.substring(at + PREFIX.length()), source, name);
                    }
                }
            }
        }
    }

    private static void check(String key, PropertySource<?> source, String name) {
        String meant = String.valueOf(source.getProperty(name)).isBlank() ? null : meant(key);
        if (meant != null) {
            // The value stays out of the message: a misspelt key may hold a password.
            throw new SettingException(
                    Messages.quote(PREFIX + key) + " (in " + source.getName()
                            + ") is not a setting, and would be ignored.",
                    "Did you mean " + PREFIX + meant + "? Otherwise remove it.");
        }
    }

    /** The key to suggest, or null if this one is ours or unrelated. */
    static @Nullable String meant(String typed) {
        String key = relaxed(typed.substring(0, Math.min(typed.length(), 100)));
        if (KEYS.contains(typed)
                || KEYS.stream().anyMatch(ours -> relaxed(ours).equals(key))
                || key.matches("etcd\\.endpoints(\\[[0-9]+]|\\.[0-9]+)")) {
            return null;
        }
        String letters = key.replaceAll("\\[.*|\\.", "");
        if (ALIASES.containsKey(letters)) {
            return ALIASES.get(letters);
        }
        String group =
                CLOSED_GROUPS.stream().filter(key::startsWith).findFirst().orElse("");
        String word = group.isEmpty() ? letters : letters.substring(group.length() - 1);
        String nearest = Collections.min(KEYS, Comparator.comparingInt(ours -> distanceTo(ours, letters, word)));
        if (distanceTo(nearest, letters, word) <= (letters.length() < 8 ? 1 : 2)) {
            return nearest;
        }
        return KEYS.stream()
                .filter(ours -> !group.isEmpty() && ours.startsWith(group))
                .min(Comparator.comparingInt(ours -> edits(key, relaxed(ours))))
                .orElse(null);
    }

    /** Measures to the whole key, and to its last word for a key that lacks its group or has the wrong one. */
    private static int distanceTo(String ours, String letters, String word) {
        String ourWord = relaxed(ours.substring(ours.lastIndexOf('.') + 1));
        int whole = edits(letters, relaxed(ours).replace(".", ""));
        return COMMON_WORDS.contains(ourWord) ? whole : Math.min(whole, edits(word, ourWord));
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
