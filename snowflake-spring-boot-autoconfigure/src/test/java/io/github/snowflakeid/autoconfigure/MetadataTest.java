package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateKeyCheck;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateKeyGenerator;
import io.github.snowflakeid.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.ClassUtils;
import org.springframework.web.servlet.function.ServerRequest;

class MetadataTest {

    private static final List<String> MAPS = List.of("snowflake.generators", "snowflake.counters", "snowflake.series");

    private final JsonNode metadata = Machine.unchecked(
            () -> new ObjectMapper().readTree(new File("target/classes/META-INF/spring-configuration-metadata.json")));

    @Test
    void theManualListsEveryPropertyWithItsDefault() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));
        Map<String, String> documented = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| (?:`(.*?)` )?\\|")
                .matcher(manual.substring(0, manual.indexOf("## Layouts")))
                .results()
                .collect(Collectors.toMap(
                        row -> "snowflake." + row.group(1), row -> Objects.requireNonNullElse(row.group(2), "")));

        assertThat(documented).isEqualTo(defaults());
    }

    @Test
    void ourBindingAgreesWithBootsOnEveryKeyAndDefault() {
        assertReadsAsBootBinds(runner());

        ApplicationContextRunner runner = runner();
        int distinct = 1;
        for (String key : defaults().keySet().stream()
                .filter(name -> !MAPS.contains(name))
                .toList()) {
            String value = switch (key.substring("snowflake.".length())) {
                case "enabled", "reclaim.when-empty", "json.string-ids" -> "true";
                case "random-sequence-start" -> "false";
                case "public-id.keys" -> "AAECAwQFBgcICQoLDA0ODw==";
                case "strategy" -> "static";
                case "json.unsafe-numbers" -> "string";
                case "layout.preset" -> "discord";
                case "jdbc.initialize-schema" -> "never";
                default -> "" + ++distinct;
            };
            runner = runner.withPropertyValues(key + "=" + value);
        }
        assertReadsAsBootBinds(runner);
    }

    private static void assertReadsAsBootBinds(ApplicationContextRunner runner) {
        runner.run(context -> assertThat(KnownKey.records(null))
                .map(name -> ClassUtils.resolveClassName(name, null).asSubclass(OwnProperties.class))
                .<OwnProperties>map(type -> TypedValues.of(context, type))
                .hasSizeGreaterThanOrEqualTo(4)
                .allSatisfy(bean -> assertThat(bean)
                        .isEqualTo(Binder.get(context.getEnvironment())
                                .bindOrCreate(
                                        bean.getClass()
                                                .getAnnotation(ConfigurationProperties.class)
                                                .value(),
                                        bean.getClass()))));
    }

    /** With these beans of the application's, the settings are bound but need not make sense together. */
    private static ApplicationContextRunner runner() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withBean(IdLayout.class, () -> IdLayout.TWITTER)
                .withBean(IdGenerator.class, () -> () -> 1L);
    }

    @Test
    void nearMissesKnowEveryProperty() {
        assertThat(KnownKey.all(null))
                .map(key -> "snowflake." + key.name().replaceFirst("\\.\\*.*", ""))
                .hasSameElementsAs(defaults().keySet());
    }

    @Test
    void everyPropertyIsDescribedAndEveryChoiceHinted() {
        assertThat(metadata.get("properties"))
                .allMatch(property -> property.path("description").asText().endsWith("."));
        assertThat(metadata.get("hints"))
                .map(hint -> hint.get("name").asText())
                .containsExactlyInAnyOrder(
                        "snowflake.strategy", "snowflake.layout.preset", "snowflake.jdbc.initialize-schema");
    }

    @Test
    void runtimeHintsCoverWhatIsReachedByReflection() {
        RuntimeHints hints = new RuntimeHints();
        new SnowflakeRuntimeHints().registerHints(hints, getClass().getClassLoader());

        for (Class<?> type : List.of(HibernateKeyGenerator.class, HibernateKeyCheck.class)) {
            assertThat(hints)
                    .matches(RuntimeHintsPredicates.reflection()
                            .onConstructor(type.getDeclaredConstructors()[0])
                            .invoke());
        }
        assertThat(hints).matches(RuntimeHintsPredicates.proxies().forInterfaces(ServerRequest.class));
        assertThat(KnownKey.records(null))
                .allSatisfy(record -> assertThat(hints)
                        .matches(RuntimeHintsPredicates.reflection()
                                .onConstructor(ClassUtils.resolveClassName(record, null)
                                        .getDeclaredConstructors()[0])
                                .invoke()));
    }

    private Map<String, String> defaults() {
        Map<String, String> defaults = new HashMap<>();
        metadata.get("properties")
                .forEach(p -> defaults.put(
                        p.get("name").asText(), p.path("defaultValue").asText("")));
        defaults.keySet().removeIf(name -> name.startsWith("management."));
        return defaults;
    }
}
