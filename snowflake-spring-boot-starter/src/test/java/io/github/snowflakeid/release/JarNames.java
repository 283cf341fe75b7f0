package io.github.snowflakeid.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.testing.Release;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.MethodMetadata;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.ClassUtils;

/** Lists the types, bean names, properties, test slices and resources in the library's jars. */
final class JarNames {

    private static final Pattern SLICE = Pattern.compile("META-INF/spring/.*\\.AutoConfigure(\\w+)\\.imports");
    private static final Pattern MAP = Pattern.compile("java.util.Map<java.lang.String,(.*)>");

    private final Manual manual;
    private final Set<String> facts;
    private final Signatures signatures;

    JarNames(Manual manual, Set<String> facts) {
        this.manual = manual;
        this.facts = facts;
        signatures = new Signatures(manual, facts);
    }

    /** Before the phase {@code package}, today's jars are still folders. */
    void addAll() throws IOException {
        for (Path path : Release.inUse()) {
            if (Files.isDirectory(path)) {
                addFolder(path);
            } else {
                try (FileSystem jar = FileSystems.newFileSystem(path)) {
                    addFolder(jar.getPath("/"));
                }
            }
        }
    }

    private void addFolder(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                add(root.relativize(file).toString().replace(File.separatorChar, '/'), Files.readAllBytes(file));
            }
        }
    }

    private void add(String path, byte[] content) throws IOException {
        Matcher slice = SLICE.matcher(path);
        if (path.endsWith(".class")) {
            addClass(new SimpleMetadataReaderFactory()
                    .getMetadataReader(new ByteArrayResource(content))
                    .getAnnotationMetadata());
        } else if (path.equals("META-INF/spring-configuration-metadata.json")) {
            addProperties(new ObjectMapper().readTree(content));
        } else if (manual.names(slice.matches() ? slice.group(1) + "Test" : path)) {
            facts.add("resource " + path);
        }
    }

    private void addClass(AnnotationMetadata type) {
        // The others may need a library that is absent here.
        if (!type.getClassName().contains(".internal.")
                && !type.hasEnclosingClass()
                && manual.names(ClassUtils.getShortName(type.getClassName()))) {
            signatures.addIfPublic(type.getClassName());
        }
        for (MethodMetadata method : type.getAnnotatedMethods(Bean.class.getName())) {
            String[] given = method.getAnnotations().get(Bean.class).getStringArray("name");
            (given.length == 0 ? Stream.of(method.getMethodName()) : Arrays.stream(given))
                    .filter(manual::names)
                    .forEach(name -> facts.add("bean " + name));
        }
    }

    private void addProperties(JsonNode metadata) {
        for (JsonNode property : metadata.get("properties")) {
            String name = property.get("name").asText();
            addProperty("snowflake.", name.replaceFirst("^snowflake\\.", ""));
            Matcher map = MAP.matcher(property.path("type").asText());
            if (map.matches()) {
                addComponents(name + ".*.", "", ClassUtils.resolveClassName(map.group(1), null));
            }
        }
        for (JsonNode hint : metadata.get("hints")) {
            hint.findValuesAsText("value").stream()
                    .filter(manual::names)
                    .forEach(value -> facts.add("property " + hint.get("name").asText() + " takes " + value));
        }
    }

    /** The metadata has no keys below a map, such as those of one counter. */
    private void addComponents(String prefix, String key, Class<?> type) {
        if (!type.isRecord()) {
            addProperty(prefix, key);
            return;
        }
        for (RecordComponent component : type.getRecordComponents()) {
            String name = DataObjectPropertyName.toDashedForm(component.getName());
            addComponents(prefix, key.isEmpty() ? name : key + "." + name, component.getType());
        }
    }

    private void addProperty(String prefix, String key) {
        if (manual.names(key)) {
            facts.add("property " + prefix + key);
        }
    }
}
