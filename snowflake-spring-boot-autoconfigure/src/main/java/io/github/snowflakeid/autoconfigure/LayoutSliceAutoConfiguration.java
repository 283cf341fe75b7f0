package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Gives the layout to a test slice that has no generator. */
@AutoConfiguration(after = SnowflakeAutoConfiguration.class)
@ConditionalOnMissingBean(IdLayout.class)
@EnableConfigurationProperties
class LayoutSliceAutoConfiguration {
    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor snowflakeTypedValues() {
        return TypedValues::new;
    }

    @Bean
    IdLayout snowflakeIdLayout(BeanFactory beans) {
        return TypedValues.of(beans, SnowflakeProperties.class).toLayout();
    }
}
