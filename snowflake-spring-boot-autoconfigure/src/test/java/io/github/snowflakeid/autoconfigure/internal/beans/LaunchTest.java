package io.github.snowflakeid.autoconfigure.internal.beans;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "my shop/target/classes, DEVELOPMENT",
        "100%/target/test-classes, DEVELOPMENT",
        "shop/build/classes/kotlin/main, DEVELOPMENT",
        "shop/out/production/shop, DEVELOPMENT",
        "shop/bin/main, DEVELOPMENT",
        "app/classes, DEPLOYMENT",
        "workspace/BOOT-INF/classes, DEPLOYMENT",
        "shop/target/dependency/BOOT-INF/classes, DEPLOYMENT",
        "webapps/shop/WEB-INF/classes, DEPLOYMENT",
        "opt/shop/bin, DEPLOYMENT"
    })
    void onlyTheOutputOfABuildIsNoDeployment(String folder, Launch expected) throws IOException {
        assertThat(from(folder)).isEqualTo(expected);
    }

    @Test
    void eclipsesFolderIsKnownByItsProject() throws IOException {
        Files.createFile(root.resolve(".classpath"));
        assertThat(from("bin")).isEqualTo(Launch.DEVELOPMENT);
    }

    @Test
    void thisIsATest() {
        assertThat(Launch.of(getClass().getClassLoader())).isEqualTo(Launch.TEST);
    }

    /** It asks from another thread, on which no test framework runs. */
    private Launch from(String folder) throws IOException {
        URL url = Files.createDirectories(root.resolve(folder)).toUri().toURL();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {url}, null)) {
            return Machine.together(1, i -> Launch.of(loader)).get(0);
        }
    }
}
