package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.annotation.ReflectiveRuntimeHintsRegistrar;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.json.JacksonTester;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.MergedAnnotations;

@JsonTest(properties = {"snowflake.json.string-ids=true", "snowflake.public-id.keys=AAECAwQFBgcICQoLDA0ODw=="})
class JsonSliceTest {

    record Order(@PublicId("ord") long id, long userId, long total) {}

    @Autowired
    JacksonTester<Order> json;

    @Configuration
    static class Empty {}

    @Test
    void bootsMapperHasTheModuleAndNoGeneratorStarts(@Autowired ApplicationContext context) throws Exception {
        String text = context.getBean(PublicIds.class).encode("ord", 1);

        assertThat(json.write(new Order(1, 2, 3)).getJson())
                .isEqualTo("{\"id\":\"" + text + "\",\"userId\":\"2\",\"total\":3}");
        assertThat(context.getBeanNamesForType(IdGenerator.class)).isEmpty();
    }

    @Test
    void anApplicationHasBothModules(@TempDir Path directory) {
        Contexts.runner(directory)
                .run(context ->
                        assertThat(context).hasBean("snowflakeJackson2Module").hasBean("snowflakeJackson3Module"));
    }

    /** The hints name these classes in text, which no compiler checks. */
    @Test
    void aNativeImageCanBuildWhatTheAnnotationsName() throws Exception {
        RuntimeHints hints = new RuntimeHints();
        for (String name : List.of("Jackson2Configuration", "Jackson3Configuration")) {
            new ReflectiveRuntimeHintsRegistrar()
                    .registerRuntimeHints(hints, Class.forName("io.github.snowflakeid.autoconfigure.web." + name));
        }

        assertThat(Stream.of(PublicIdInJackson.class, StringIdInJackson.class)
                        .flatMap(type -> MergedAnnotations.from(type).stream())
                        .flatMap(annotation -> annotation.getValue("using", Class.class).stream()))
                .hasSize(6)
                .allSatisfy(type -> assertThat(hints.reflection().getTypeHint(type))
                        .as("%s", type)
                        .isNotNull());
    }
}
