package io.github.snowflakeid.internal.host;

import io.github.snowflakeid.internal.Chance;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that is locked while a generator uses a node. Stored format: the name is a prefix and then
 * {@code <node>_<marks>_<reach>_<JVM>_<random>}. It is empty, or holds 19 digits: the Unix time in milliseconds that
 * the generator's IDs may reach.
 *
 * @param marks equal for generators that share a state directory and a hash
 * @param reach how many milliseconds the generator's IDs may be ahead of the clock
 */
record Announcement(Path path, int node, String marks, long reach, String jvm) {

    /** Equal in every class loader. The start time tells apart containers whose processes have one ID. */
    private static final String THIS_JVM = ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli();

    private static final Pattern NAME =
            Pattern.compile("([0-9]{1,9})_([0-9a-f]{16})_([0-9]{1,9})_([0-9-]+)_[0-9a-f]{16}");

    static Path freshPath(Path folder, String prefix, int node, String marks, long reach) {
        String random = Chance.token().substring(16);
        return folder.resolve(prefix + node + "_" + marks + "_" + reach + "_" + THIS_JVM + "_" + random);
    }

    /** Null for any other file. */
    static @Nullable Announcement parse(Path path, String prefix) {
        String name = path.getFileName().toString();
        if (!name.startsWith(prefix)) {
            return null;
        }
        Matcher parts = NAME.matcher(name.substring(prefix.length()));
        return parts.matches()
                ? new Announcement(
                        path,
                        Integer.parseInt(parts.group(1)),
                        parts.group(2),
                        Long.parseLong(parts.group(3)),
                        parts.group(4))
                : null;
    }

    static Path ofNoJvm(Path ours) {
        return ours.resolveSibling(ours.getFileName().toString().replace("_" + THIS_JVM + "_", "_0-0_"));
    }

    boolean isOfThisJvm() {
        return jvm.equals(THIS_JVM);
    }
}
