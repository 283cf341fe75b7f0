package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Lazy;

/**
 * The marks of a local strategy. It stands apart, so that a shared store ignores it.
 *
 * @param stateDirectory Directory for the marks of the static, hostname and local strategies. Defaults to a private
 *     folder under java.io.tmpdir.
 */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record StateProperties(@Nullable String stateDirectory) implements OwnProperties {}
