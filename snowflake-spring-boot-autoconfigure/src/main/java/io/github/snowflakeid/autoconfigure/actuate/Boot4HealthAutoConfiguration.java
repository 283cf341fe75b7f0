package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The twin of {@link Boot3HealthAutoConfiguration}. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@ConditionalOnBean(SnowflakeGenerator.class)
@ConditionalOnClass(
        name = "org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator")
class Boot4HealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "snowflakeHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("snowflake")
    HealthIndicator snowflakeHealthIndicator(ObjectProvider<IdGenerator> generators) {
        return () -> Monitored.among(generators)
                .map(SnowflakeGenerator::status)
                .map(status -> (status.refusal().isEmpty() ? Health.up() : Health.down())
                        .withDetails(Monitored.describe(status)))
                .orElseGet(Health::unknown)
                .build();
    }
}
