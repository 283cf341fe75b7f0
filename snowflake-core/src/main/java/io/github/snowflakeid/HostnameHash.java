package io.github.snowflakeid;

import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Settings;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Stored format: a name must map to the same worker ID in every release.
 *
 * @param given null for this host's name, which a restore from a checkpoint can change
 */
record HostnameHash(@Nullable String given) implements LocalStrategy {

    HostnameHash {
        if (given != null && given.isBlank()) {
            throw new SettingException("hostname", given, "blank.", "Give this host's name.");
        }
    }

    String name() {
        return given != null ? given : Hostname.ofThisHost();
    }

    @Override
    public int workerId(Settings settings) {
        String name = name();
        if (Hostname.isLocalhost(name)) {
            settings.log()
                    .warn(Messages.of(
                            "The hostname strategy hashes " + Messages.quote(name)
                                    + ". Every host with that name gets the same worker ID, and two of them can repeat IDs.",
                            "Give each host its own snowflake.hostname, or choose another snowflake.strategy."));
        }
        return workerId(settings.minWorkerId(), settings.maxWorkerId());
    }

    int workerId(int min, int max) {
        String text = name().strip().toLowerCase(Locale.ROOT);
        int end = text.indexOf('.') < 0 ? text.length() : text.indexOf('.');
        int start = end;
        while (start > 0 && text.charAt(start - 1) >= '0' && text.charAt(start - 1) <= '9') {
            start--;
        }
        long size = max - min + 1L;
        long number = 0;
        for (int i = start; i < end; i++) {
            number = (number * 10 + (text.charAt(i) - '0')) % size;
        }
        long hash = Hashes.of(start == end ? text : text.substring(0, start) + "#" + text.substring(end));
        return min + (int) ((Long.remainderUnsigned(hash, size) + number) % size);
    }
}
