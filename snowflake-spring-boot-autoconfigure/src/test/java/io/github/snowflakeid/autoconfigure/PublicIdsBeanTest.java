package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PublicIdsBeanTest {
    private static final String KEY = "AAECAwQFBgcICQoLDA0ODw==";

    private final PublicIds ids = PublicIds.of(List.of(KEY));

    @ParameterizedTest
    @CsvSource({
        "AAAAAAAAAAAAAAAAAAAAAA==, too regular",
        "c2VjcmV0, 6 bytes",
        "000102030405060708090a0b0c0d0e0f, 24 bytes",
        "my secret!, not Base64"
    })
    void aBadKeyStopsStartUpAndIsNotShown(String key, String problem, @TempDir Path directory) {
        Contexts.runner(directory)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("snowflake.public-id.keys=" + KEY + ", " + key)
                .run(context -> assertFailure(context)
                        .contains("snowflake.public-id.keys[1]", problem, "openssl rand -base64 32")
                        .doesNotContain(key, KEY));
    }

    @Test
    void theBeanTakesItsKeysFromTheDocumentedVariableAndFailsClosedWithNone(@TempDir Path directory) {
        Map<String, Object> variables = Map.of("SNOWFLAKE_PUBLICID_KEYS", KEY + "\n");
        Contexts.runner(directory)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .run(context -> {
                    assertThat(context.getBean(PublicIds.class).encode("ord", 7))
                            .isEqualTo(ids.encode("ord", 7));
                    assertThat(context.getBeansOfType(Object.class).toString()).doesNotContain(KEY);
                });
        Contexts.runner(directory)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(PublicIds.class).encode("ord", 7))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("snowflake.public-id.keys"));
    }
}
