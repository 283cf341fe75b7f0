package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The redis strategy. The connection's settings are the application's own.
 *
 * @param keyPrefix Start of the key of each namespace's hash, before a colon.
 */
@ConfigurationProperties("snowflake.redis")
@Lazy
record RedisProperties(@DefaultValue("snowflake") String keyPrefix) implements OwnProperties {}
