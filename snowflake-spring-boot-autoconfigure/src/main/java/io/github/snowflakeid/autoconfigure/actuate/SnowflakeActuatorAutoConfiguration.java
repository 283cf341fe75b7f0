package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Import;

/** Provides the {@code snowflake} health indicator, meters and endpoint for a {@link SnowflakeGenerator} bean. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@ConditionalOnBean(SnowflakeGenerator.class)
@Import({
    Boot3HealthConfiguration.class,
    Boot4HealthConfiguration.class,
    MetricsConfiguration.class,
    EndpointConfiguration.class
})
public final class SnowflakeActuatorAutoConfiguration {

    SnowflakeActuatorAutoConfiguration() {}
}
