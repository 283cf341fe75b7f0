package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The mongodb strategy.
 *
 * @param collection Collection that holds the marks, in the application's database.
 */
@ConfigurationProperties("snowflake.mongodb")
@Lazy
record MongoProperties(@DefaultValue("snowflake_worker") String collection) implements OwnProperties {}
