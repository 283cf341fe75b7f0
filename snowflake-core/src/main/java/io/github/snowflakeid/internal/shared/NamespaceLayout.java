package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Entries;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Settings;
import org.jspecify.annotations.Nullable;

/** A namespace's record of its layout. Stored format: {@code snowflake-layout/1 <signature>}. */
final class NamespaceLayout {

    static final String KEY = "layout";
    private static final String NAME = "snowflake-layout/";

    private NamespaceLayout() {}

    /** Records our layout if the namespace has none, and refuses a namespace that has another. */
    static void check(MarkStore store, Settings settings, @Nullable String found) {
        String ours = NAME + "1 " + settings.bits().signature();
        String stored = Entries.writeOnce(store, settings.namespace(), KEY, found, ours);
        if (Formats.isNewer(stored, NAME)) {
            throw Formats.newer("snowflake.namespace " + Messages.quote(settings.namespace()), stored);
        }
        if (!stored.equals(ours)) {
            throw new SettingException(
                    "namespace",
                    settings.namespace(),
                    "it records the layout " + Messages.quote(stored) + ", but snowflake.layout gives "
                            + Messages.quote(ours) + " (epoch, tick, then time, node and sequence bits). IDs of two"
                            + " layouts can collide.",
                    "Set snowflake.layout.* as the other instances do. If these IDs never mix with theirs, use another"
                            + " snowflake.namespace.");
        }
    }
}
