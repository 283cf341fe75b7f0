package io.github.snowflakeid.autoconfigure.internal.schema;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/**
 * The jdbc strategy. It shares its prefix with the data warehouse's {@code snowflake.jdbc.url}.
 *
 * @param tableName Table that holds the marks, with an optional schema prefix.
 * @param initializeSchema When to create the tables of marks and of series if they are missing.
 */
@ConfigurationProperties("snowflake.jdbc")
@SharedPrefix
@Lazy
public record JdbcProperties(
        @KeyTraits(commonWord = true, mistakenAs = "jdbc.table") @DefaultValue("snowflake_worker")
        String tableName,

        @DefaultValue("always") InitializeSchema initializeSchema)
        implements OwnProperties {

    public enum InitializeSchema {
        ALWAYS,
        EMBEDDED,
        NEVER;

        public boolean appliesTo(DataSource dataSource) {
            ClassLoader loader = JdbcProperties.class.getClassLoader();
            return this == ALWAYS
                    || (this == EMBEDDED
                            && ClassUtils.isPresent("org.springframework.boot.jdbc.EmbeddedDatabaseConnection", loader)
                            && ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", loader)
                            && EmbeddedDatabaseConnection.isEmbedded(dataSource));
        }
    }
}
