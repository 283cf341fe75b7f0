package io.github.snowflakeid.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.xpath.XPathFactory;
import org.springframework.util.AntPathMatcher;
import org.xml.sax.InputSource;

/** The files in some jars, by path. Before the phase {@code package}, today's jars are still folders. */
record Contents(Map<String, byte[]> files) {

    static Contents of(List<Path> jarsOrFolders) throws IOException {
        Contents contents = new Contents(new TreeMap<>());
        for (Path path : jarsOrFolders) {
            if (Files.isDirectory(path)) {
                contents.add(path);
            } else {
                try (FileSystem jar = FileSystems.newFileSystem(path)) {
                    contents.add(jar.getPath("/"));
                }
            }
        }
        return contents;
    }

    static Contents today() throws IOException {
        return of(Release.today());
    }

    /** The test classes that the POM puts into the jar with the classifier {@code tests}. */
    static Contents todaysContract() throws IOException {
        Path module = Path.of("..", "snowflake-spring-boot-autoconfigure");
        InputSource pom = new InputSource(module.resolve("pom.xml").toUri().toString());
        String patterns = Machine.unchecked(
                () -> XPathFactory.newInstance().newXPath().evaluate("//*[local-name() = 'contract.files']", pom));
        Contents contents = of(List.of(module.resolve("target/test-classes")));
        AntPathMatcher matcher = new AntPathMatcher();
        contents.files
                .keySet()
                .removeIf(path -> Stream.of(patterns.split(",")).noneMatch(pattern -> matcher.match(pattern, path)));
        return contents;
    }

    String text(String path) {
        assertThat(files.keySet()).contains(path);
        return new String(files.get(path), UTF_8);
    }

    private void add(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(root.relativize(file).toString().replace(File.separatorChar, '/'), Files.readAllBytes(file));
            }
        }
    }
}
