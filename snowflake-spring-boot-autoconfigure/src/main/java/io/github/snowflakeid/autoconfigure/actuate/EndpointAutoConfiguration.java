package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Like every endpoint but health, each exists only once the application exposes it. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@Conditional(Monitored.OnAnyBean.class)
@ConditionalOnClass(
        name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
class EndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    SnowflakeEndpoint snowflakeActuatorEndpoint(ListableBeanFactory beans) {
        return new SnowflakeEndpoint(new Monitored(beans));
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    WorkersEndpoint snowflakeWorkersEndpoint(ListableBeanFactory beans) {
        return new WorkersEndpoint(new Monitored(beans));
    }
}
