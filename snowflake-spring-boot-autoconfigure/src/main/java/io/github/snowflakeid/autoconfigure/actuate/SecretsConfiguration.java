package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Masks our secrets in {@code configprops} and {@code env}, even where the application shows all other values. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.boot.actuate.endpoint.SanitizingFunction")
class SecretsConfiguration {

    @Bean
    SanitizingFunction snowflakeSecretMasking(ListableBeanFactory beans) {
        Set<String> secrets = KnownKey.allIn(beans).stream()
                .filter(KnownKey::secret)
                .map(key -> letters(KnownKey.PREFIX + key.name()))
                .collect(Collectors.toSet());
        return data ->
                data.getValue() != null && secrets.contains(letters(data.getKey())) ? data.withSanitizedValue() : data;
    }

    /** Makes every spelling of a key the same, also as an environment variable or with a list's index. */
    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }
}
