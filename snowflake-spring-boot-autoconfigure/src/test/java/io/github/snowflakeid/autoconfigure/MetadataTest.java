package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.persistence.internal.HibernateKeyCheck;
import io.github.snowflakeid.persistence.internal.HibernateKeyGenerator;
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
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.mock.env.MockEnvironment;

class MetadataTest {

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
    void theReaderAgreesWithTheMetadataOnEveryKeyAndDefault() {
        MockEnvironment environment = new MockEnvironment();
        assertReadsAsBootBinds(environment);

        int distinct = 1;
        for (String key : NearMisses.KEYS) {
            String value = switch (key) {
                case "enabled", "random-sequence-start" -> "false";
                case "strategy" -> "static";
                case "jdbc.initialize-schema" -> "never";
                default -> "" + ++distinct;
            };
            environment.setProperty("snowflake." + key, value);
        }
        assertReadsAsBootBinds(environment);
    }

    private static void assertReadsAsBootBinds(Environment environment) {
        SettingsReader reader = new SettingsReader(environment);
        Binder binder = Binder.get(environment);

        assertThat(reader.read()).isEqualTo(binder.bindOrCreate("snowflake", SnowflakeProperties.class));
        assertThat(reader.etcd()).isEqualTo(binder.bindOrCreate("snowflake.etcd", SnowflakeProperties.Etcd.class));
        assertThat(reader.jdbc()).isEqualTo(binder.bindOrCreate("snowflake.jdbc", SnowflakeProperties.Jdbc.class));
    }

    @Test
    void nearMissesKnowEveryProperty() {
        assertThat(NearMisses.KEYS)
                .map(key -> "snowflake." + key)
                .containsExactlyInAnyOrderElementsOf(defaults().keySet());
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
