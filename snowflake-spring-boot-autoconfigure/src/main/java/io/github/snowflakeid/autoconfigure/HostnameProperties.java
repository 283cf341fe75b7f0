package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.internal.SettingException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Lazy;

/**
 * The strategies hostname and local. It stands apart, so that another strategy ignores it.
 *
 * @param hostname Name that the strategies hostname and local hash. Defaults to the operating system's host name.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record HostnameProperties(@Nullable String hostname) implements OwnProperties {

    /** With no name set, the strategy looks it up itself, and again after a restore from a checkpoint. */
    WorkerIdStrategy hash() {
        return hostname == null ? WorkerIdStrategy.hostname() : WorkerIdStrategy.hostname(checked(hostname));
    }

    WorkerIdStrategy local() {
        return hostname == null ? WorkerIdStrategy.automatic() : WorkerIdStrategy.automatic(checked(hostname));
    }

    /** The strategy of an instance of this application that uses no store. A name that it would refuse is ignored. */
    WorkerIdStrategy neighbour() {
        return hostname == null || isWarehouse(hostname) ? WorkerIdStrategy.automatic() : local();
    }

    /** That would be the same text on every host, and so give all of them one worker ID. */
    private static boolean isWarehouse(String hostname) {
        return hostname.toLowerCase(Locale.ROOT).contains(".snowflakecomputing.");
    }

    private static String checked(String hostname) {
        if (isWarehouse(hostname)) {
            throw new SettingException(
                    "hostname",
                    hostname,
                    "a data warehouse's address, not this host's name.",
                    "Give this host's name or remove the key, or set snowflake.strategy to another strategy.");
        }
        return hostname;
    }
}
