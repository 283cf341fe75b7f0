package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Lazy;

/**
 * The static strategy. It stands apart, so that another strategy ignores a worker ID that cannot be read.
 *
 * @param workerId Worker ID of the static strategy. Every host needs its own.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record StaticProperties(
        @KeyTraits(mistakenAs = {"machine-id", "node-id", "worker"}) @Nullable
        Integer workerId) implements OwnProperties {}
