package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Boot 4 moved the health types, so each line has a configuration of its own. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@Conditional(Monitored.OnAnyBean.class)
@ConditionalOnClass(name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
class Boot3HealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "snowflakeHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("snowflake")
    HealthIndicator snowflakeHealthIndicator(ListableBeanFactory beans) {
        return () -> new Monitored(beans)
                .health((code, details) ->
                        Health.status(code).withDetails(details).build());
    }
}
