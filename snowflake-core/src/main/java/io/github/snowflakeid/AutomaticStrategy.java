package io.github.snowflakeid;

import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.internal.host.HostClaim;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.local.StateDirectory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The host name's hash, unless a process on this host uses that worker ID with other marks. */
record AutomaticStrategy(HostnameHash host, Path announcements) implements WorkerIdStrategy {

    HostClaim claim(Settings settings, @Nullable StateDirectory directory) {
        String identity = directory == null ? null : directory.identity();
        // A generator that keeps no marks can share its worker ID with nobody.
        return HostClaim.take(
                settings,
                announcements,
                preferred(settings.minWorkerId(), settings.maxWorkerId(), directory),
                identity == null ? random() : identity);
    }

    /** The worker ID that it takes if no other process on this host has it. */
    int preferred(int min, int max, @Nullable StateDirectory directory) {
        if (!Hostname.isLocalhost(host.name())) {
            return host.workerId(min, max);
        }
        String drawn = directory == null || directory.identity() == null ? random() : directory.drawnName();
        return new HostnameHash(drawn).workerId(min, max);
    }

    private static String random() {
        return Chance.token();
    }
}
