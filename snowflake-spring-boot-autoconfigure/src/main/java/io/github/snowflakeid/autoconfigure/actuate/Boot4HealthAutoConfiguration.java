package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** The twin of {@link Boot3HealthAutoConfiguration}. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@Conditional(Monitored.OnAnyBean.class)
@ConditionalOnClass(
        name = "org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator")
class Boot4HealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "snowflakeHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("snowflake")
    HealthIndicator snowflakeHealthIndicator(ListableBeanFactory beans) {
        return () -> new Monitored(beans)
                .health((code, details) ->
                        Health.status(code).withDetails(details).build());
    }
}
