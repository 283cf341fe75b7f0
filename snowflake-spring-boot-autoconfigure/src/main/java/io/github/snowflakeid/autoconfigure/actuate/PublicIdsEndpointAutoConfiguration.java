package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** It stands apart from the other endpoints, because an application can have public IDs and no generator of ours. */
@AutoConfiguration(
        after = SnowflakeAutoConfiguration.class,
        afterName = {
            "io.github.snowflakeid.autoconfigure.web.WebMvcIdsAutoConfiguration",
            "io.github.snowflakeid.autoconfigure.web.WebFluxIdsAutoConfiguration"
        })
@ConditionalOnBean(PublicIds.class)
@ConditionalOnClass(
        name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
class PublicIdsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    PublicIdsEndpoint snowflakePublicIdsEndpoint(
            PublicIds publicIds, ObjectProvider<IdLayout> layout, ListableBeanFactory beans) {
        return new PublicIdsEndpoint(publicIds, layout, new Monitored(beans));
    }
}
