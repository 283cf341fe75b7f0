package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.openapi.OpenApiIds;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes springdoc describe as a string each ID that travels as one. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springdoc.core.customizers.GlobalOperationCustomizer")
class SpringdocConfiguration {

    @Bean
    OpenApiIds snowflakeOpenApiIds(StringIdSwitch stringIds) {
        return new OpenApiIds(stringIds);
    }
}
