package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.internal.issue.Settings;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who made each claim, for operators only. Stored format: {@code snowflake-holder/1 token=<the mark's> host=<name>
 * pid=<number> application=<name>}. The token shows whether the entry is about the present mark.
 */
final class Holders {

    private static final String HOLDERS = "holders/";

    private Holders() {}

    static void record(MarkStore store, Settings settings, Claim claim) {
        String key = HOLDERS + claim.node();
        String text = prefix(claim.mark()) + "host=" + ascii(Objects.requireNonNullElse(Hostname.find(), ""), 80)
                + " pid=" + ProcessHandle.current().pid() + " application=" + ascii(settings.applicationName(), 80);
        // Only a later holder can win this race, and its entry is the one to keep.
        store.compareAndSet(settings.namespace(), key, store.read(settings.namespace(), key), text);
    }

    /** The holder of a mark. An instance that records none may still have named itself in its lease. */
    static @Nullable String find(Map<String, String> entries, int node, @Nullable Mark mark) {
        String recorded = entries.get(HOLDERS + node);
        if (recorded != null && mark != null && recorded.startsWith(prefix(mark))) {
            return recorded.substring(prefix(mark).length());
        }
        String owner = entries.get(Ownership.OWNERS + node);
        return owner == null ? null : owner.substring(owner.indexOf(' ') + 1);
    }

    private static String prefix(Mark mark) {
        return "snowflake-holder/1 token=" + mark.token() + " ";
    }

    private static String ascii(String text, int longest) {
        StringBuilder kept = new StringBuilder();
        text.chars().limit(longest).forEach(c -> kept.append(c >= ' ' && c <= '~' ? (char) c : '?'));
        return kept.toString();
    }
}
