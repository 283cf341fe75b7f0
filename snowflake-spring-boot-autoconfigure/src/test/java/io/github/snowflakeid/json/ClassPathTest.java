package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.PublicIds;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.BeanUtils;

/** A user's program that has the library, one Jackson or none, and no Spring. */
class ClassPathTest {

    private static final String PROGRAM = """
            import io.github.snowflakeid.json.*;

            public class Program {
                public static class Strings {
                    @JsonStringId public long id = 1;
                    @JsonStringId public long[] ids = {2};
                }

                public static class Hidden {
                    @PublicId("ord") public long id = 3;
                }
            }
            """;

    @TempDir
    Path directory;

    @Test
    void withNoJacksonItCompilesWithNoWarningAndLoads() throws Exception {
        try (URLClassLoader program = compileWith(List.of())) {
            for (String type : List.of("Program$Strings", "Program$Hidden")) {
                assertThat(program.loadClass(type).getField("id").getAnnotations())
                        .hasSize(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"com.fasterxml.jackson", "tools.jackson"})
    void withOneJacksonItCompilesWithNoWarningWritesStringsAndLeaksNoId(String jackson) throws Exception {
        String mapperClass = jackson + ".databind.ObjectMapper";
        try (URLClassLoader program = compileWith(
                List.of(mapperClass, jackson + ".core.JsonParser", "com.fasterxml.jackson.annotation.JsonFormat"))) {
            Object mapper = BeanUtils.instantiateClass(program.loadClass(mapperClass));
            Class<?> hidden = program.loadClass("Program$Hidden");

            assertThat(write(mapper, program.loadClass("Program$Strings"))).isEqualTo("{\"id\":\"1\",\"ids\":[\"2\"]}");
            assertThatThrownBy(() -> write(mapper, hidden)).cause().hasMessageContaining("lacks the Snowflake module");
            assertThatThrownBy(() -> mapper.getClass()
                            .getMethod("readValue", String.class, Class.class)
                            .invoke(mapper, "{\"id\":1}", hidden))
                    .cause()
                    .hasMessageContaining("lacks the Snowflake module");
        }
    }

    private static Object write(Object mapper, Class<?> type) throws Exception {
        return mapper.getClass()
                .getMethod("writeValueAsString", Object.class)
                .invoke(mapper, BeanUtils.instantiateClass(type));
    }

    /** The class path has only the library's two jars and those that hold these classes. */
    private URLClassLoader compileWith(List<String> classes) throws Exception {
        List<URL> urls = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        Stream<String> library = Stream.of(PublicId.class.getName(), PublicIds.class.getName());
        for (String name : Stream.concat(library, classes.stream()).toList()) {
            URL jar = Class.forName(name).getProtectionDomain().getCodeSource().getLocation();
            urls.add(jar);
            paths.add(Path.of(jar.toURI()).toString());
        }
        Path source = Files.writeString(directory.resolve("Program.java"), PROGRAM);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        String classPath = String.join(File.pathSeparator, paths);

        int exit = ToolProvider.getSystemJavaCompiler()
                .run(null, output, output, "-Xlint:all", "-Werror", "-cp", classPath, source.toString());

        assertThat(output.toString(Charset.defaultCharset())).isEmpty();
        assertThat(exit).isZero();
        urls.add(directory.toUri().toURL());
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
}
