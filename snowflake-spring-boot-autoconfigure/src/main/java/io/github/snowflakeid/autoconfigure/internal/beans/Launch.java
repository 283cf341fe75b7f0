package io.github.snowflakeid.autoconfigure.internal.beans;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.SpringProperties;
import org.springframework.util.StringUtils;

/** How the application was started, which decides what it may do with no strategy. */
public enum Launch {
    /** From a build's own output folder, by a test framework. */
    TEST,
    /** From a build's own output folder, as by an IDE or {@code spring-boot:run}. */
    DEVELOPMENT,
    /** From anywhere else: a jar, or the unpacked classes of an image. */
    DEPLOYMENT,
    /** Only to train a class archive, so it ends before it serves anything. */
    TRAINING;

    /** The output folders of Maven, Gradle, IntelliJ IDEA, and Gradle in Eclipse or VS Code. */
    private static final Pattern BUILD_OUTPUT = Pattern.compile(".*/(target/(test-)?classes|build/classes(/[^/]+){0,2}"
            + "|out/(production|test)/[^/]+|bin/(main|test|default))/?");

    private static final Pattern TEST_FRAMEWORK = Pattern.compile(
            "(org\\.(junit|testng|spockframework|springframework\\.(boot\\.)?test)|io\\.(kotest|cucumber))\\..*");

    /** Call it on the thread that starts the application. */
    public static Launch of(ClassLoader loader) {
        if (isTraining()) {
            return TRAINING;
        }
        if (folders(loader).noneMatch(Launch::isBuildOutput)) {
            return DEPLOYMENT;
        }
        boolean tested = StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(
                        frame -> TEST_FRAMEWORK.matcher(frame.getClassName()).matches()));
        return tested ? TEST : DEVELOPMENT;
    }

    public static boolean isTraining() {
        return "onRefresh".equalsIgnoreCase(SpringProperties.getProperty("spring.context.exit"));
    }

    private static Stream<File> folders(ClassLoader loader) {
        try {
            Stream<String> classPath = Collections.list(loader.getResources("")).stream()
                    .filter(root -> root.getProtocol().equals("file"))
                    .map(URL::getPath)
                    .map(path -> StringUtils.uriDecode(path, StandardCharsets.UTF_8));
            Stream<String> modulePath = Stream.of(
                    StringUtils.tokenizeToStringArray(System.getProperty("jdk.module.path"), File.pathSeparator));
            return Stream.concat(classPath, modulePath).map(path -> new File(path).getAbsoluteFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot list the folders of the class path", e);
        }
    }

    /** Eclipse's own folder has so common a name that only the project's file beside it tells. */
    static boolean isBuildOutput(File folder) {
        return BUILD_OUTPUT
                        .matcher(folder.getPath().replace(File.separatorChar, '/'))
                        .matches()
                || (folder.getName().equals("bin") && new File(folder.getParentFile(), ".classpath").exists());
    }
}
