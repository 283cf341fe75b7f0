package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The jdbc strategy. It shares its prefix with the data warehouse's {@code snowflake.jdbc.url}.
 *
 * @param tableName Table that holds the marks, with an optional schema prefix.
 * @param initializeSchema When to create the table if it is missing.
 */
@ConfigurationProperties("snowflake.jdbc")
@SharedPrefix
@Lazy
record JdbcProperties(
        @KeyTraits(commonWord = true, mistakenAs = "jdbc.table") @DefaultValue("snowflake_worker")
        String tableName,

        @DefaultValue("embedded") InitializeSchema initializeSchema)
        implements OwnProperties {

    enum InitializeSchema {
        ALWAYS,
        EMBEDDED,
        NEVER
    }
}
