package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.PublicIdCipher;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Net;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Net;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** What the JSON, web and OpenAPI adapters share. It needs no generator, so a test slice can have it alone. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties
class ApiConfiguration {

    private final ApiProperties properties;

    ApiConfiguration(BeanFactory beans) {
        properties = TypedValues.of(beans, ApiProperties.class);
    }

    @Bean
    StringIdSwitch snowflakeStringIds() {
        return new StringIdSwitch(
                properties.json().stringIds(), properties.json().idNames());
    }

    @Bean
    UnsafeNumbers snowflakeUnsafeNumbers() {
        return new UnsafeNumbers(
                properties.json().unsafeNumbers(), !properties.publicId().keys().isEmpty());
    }

    /** It exists even with no key, because keys are often absent when an application is processed ahead of time. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    PublicIds snowflakePublicIds() {
        List<String> keys = properties.publicId().keys();
        return keys.isEmpty() ? new NoKey() : PublicIds.of(keys);
    }

    @Bean
    @ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
    UnsafeNumbers.Net snowflakeJackson2Net() {
        return new Jackson2Net();
    }

    @Bean
    @ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
    UnsafeNumbers.Net snowflakeJackson3Net() {
        return new Jackson3Net();
    }

    static final class NoKey implements PublicIds {

        @Override
        public String encode(String prefix, long id) {
            throw missing();
        }

        @Override
        public long decode(String prefix, CharSequence text) {
            throw missing();
        }

        private static IllegalStateException missing() {
            return new IllegalStateException(Messages.of(
                    "A public ID needs snowflake.public-id.keys, which is not set.", PublicIdCipher.MAKE_A_KEY));
        }
    }
}
