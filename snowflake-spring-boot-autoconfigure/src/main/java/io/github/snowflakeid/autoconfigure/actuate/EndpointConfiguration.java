package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.IdGenerator;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Like every endpoint but health, it exists only once the application exposes it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(
        name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
class EndpointConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    SnowflakeEndpoint snowflakeEndpoint(ObjectProvider<IdGenerator> generators) {
        return new SnowflakeEndpoint(generators);
    }
}
