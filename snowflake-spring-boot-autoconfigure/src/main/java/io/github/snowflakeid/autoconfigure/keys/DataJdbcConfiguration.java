package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.DataJdbcKeyCallback;
import io.github.snowflakeid.persistence.internal.KeySources;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Fills in keys for Spring Data JDBC. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.data.jdbc.core.mapping.JdbcMappingContext")
class DataJdbcConfiguration {

    @Bean
    DataJdbcKeyCallback snowflakeDataJdbcKeys(KeySources sources) {
        return new DataJdbcKeyCallback(sources);
    }
}
