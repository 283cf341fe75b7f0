package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.R2dbcKeyCallback;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Fills in keys for Spring Data R2DBC. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.data.r2dbc.mapping.R2dbcMappingContext")
class DataR2dbcConfiguration {

    @Bean
    R2dbcKeyCallback snowflakeDataR2dbcKeys(KeySources sources) {
        return new R2dbcKeyCallback(sources);
    }
}
