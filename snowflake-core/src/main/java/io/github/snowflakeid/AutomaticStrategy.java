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
        HostnameHash hash = host;
        if (Hostname.isLocalhost(host.name())) {
            hash = new HostnameHash(directory == null || identity == null ? random() : directory.drawnName());
        }
        // A generator that keeps no marks can share its worker ID with nobody.
        return HostClaim.take(
                settings,
                announcements,
                hash.workerId(settings.minWorkerId(), settings.maxWorkerId()),
                identity == null ? random() : identity);
    }

    private static String random() {
        return Chance.token();
    }
}
