package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.internal.SettingException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Lazy;

/**
 * The hostname strategy. It is lazy and stands apart, so that another strategy ignores it.
 *
 * @param hostname Name that the hostname strategy hashes. Defaults to the operating system's host name.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record HostnameProperties(@Nullable String hostname) implements OwnProperties {

    /** With no name set, the strategy looks it up itself, and again after a restore from a checkpoint. */
    WorkerIdStrategy toStrategy(boolean chosen) {
        if (hostname == null) {
            return chosen ? WorkerIdStrategy.hostname() : WorkerIdStrategy.automatic();
        }
        // That would be the same text on every host, and so give all of them one worker ID.
        if (hostname.toLowerCase(Locale.ROOT).contains(".snowflakecomputing.")) {
            throw new SettingException(
                    "hostname",
                    hostname,
                    "a data warehouse's address, not this host's name.",
                    "Give this host's name or remove the key, or set snowflake.strategy to another strategy.");
        }
        return chosen ? WorkerIdStrategy.hostname(hostname) : WorkerIdStrategy.automatic(hostname);
    }

    String orThisHost() {
        return hostname != null ? hostname : Hostname.ofThisHost();
    }
}
