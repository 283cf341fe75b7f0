package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

/** Masks our secrets in {@code configprops} and {@code env}, even where the application shows all other values. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.boot.actuate.endpoint.SanitizingFunction")
class SecretsConfiguration {

    @Bean
    SanitizingFunction snowflakeSecretMasking(ConfigurableBeanFactory beans) {
        SingletonSupplier<Set<String>> secrets =
                SingletonSupplier.of(() -> KnownKey.all(beans.getBeanClassLoader()).stream()
                        .filter(KnownKey::secret)
                        .map(key -> letters(KnownKey.PREFIX + key.name()))
                        .collect(Collectors.toSet()));
        return data -> data.getValue() != null && secrets.obtain().contains(letters(data.getKey()))
                ? data.withSanitizedValue()
                : data;
    }

    /** That endpoint lists only beans. These are lazy, so one that cannot be read stops no start-up. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
    @ConditionalOnAvailableEndpoint(endpoint = ConfigurationPropertiesReportEndpoint.class)
    @ConfigurationPropertiesScan(basePackageClasses = SnowflakeAutoConfiguration.class)
    static class AllSettingsInConfigprops {}

    /** Makes every spelling of a key the same, also as an environment variable or with a list's index. */
    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }
}
