package io.github.snowflakeid.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiMethod;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.ClassUtils;

/** A program that was written against a release still links and compiles against today's jars, taken together. */
class ReleasedSignaturesTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void theLibrary(Release release) throws IOException {
        assertCompatible(release, release.jar(), Contents.today(), "io.github.snowflakeid.IdGenerator");
    }

    @ParameterizedTest
    @MethodSource("releasesWithAContract")
    void theContractForStores(Release release) throws IOException {
        assertCompatible(
                release,
                release.contractJar(),
                Contents.todaysContract(),
                "io.github.snowflakeid.worker.MarkStoreContract");
    }

    static Stream<Release> releasesWithAContract() {
        return Stream.of(Release.values()).filter(Release::hasContract);
    }

    private void assertCompatible(Release release, Path jar, Contents today, String knownType) throws IOException {
        JApiCmpArchive released = new JApiCmpArchive(jar.toFile(), release.toString());
        JApiCmpArchive current = new JApiCmpArchive(pack(today).toFile(), "today");
        Options options = Options.newDefault();
        options.setOldArchives(List.of(released));
        options.setNewArchives(List.of(current));
        options.addExcludeFromArgument(Optional.of("*.internal"), false);
        options.setOutputOnlyModifications(true);
        // Only a package-private class extends one of these.
        options.addIgnoreMissingClassRegularExpression("org.springframework.data.redis.*");
        // With one class path for both, a released type would inherit from today's supertypes.
        JarArchiveComparatorOptions comparison = JarArchiveComparatorOptions.of(options);
        comparison.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        comparison.setOldClassPath(entries(jar + File.pathSeparator + Release.classPathWith(release.jar())));
        comparison.setNewClassPath(entries(System.getProperty("java.class.path")));

        List<JApiClass> types = new JarArchiveComparator(comparison).compare(released, current);

        assertThat(types).map(JApiClass::getFullyQualifiedName).contains(knownType);
        // The comparison includes package-private members, which this filter drops.
        new OutputFilter(options).filter(types);
        types.forEach(ReleasedSignaturesTest::allowHarmlessAdditions);
        List<JApiClass> broken = types.stream()
                .filter(type -> type.getOldClass()
                        .filter(ReleasedSignaturesTest::canBeNamed)
                        .isPresent())
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .toList();
        assertThat(broken)
                .withFailMessage(() -> "Restore what is marked with ! or * below.\n"
                        + new StdoutOutputGenerator(options, new ArrayList<>(broken)).generate())
                .isEmpty();
    }

    /**
     * japicmp objects to every new abstract method. No user has to implement one in a sealed interface, or to set an
     * annotation's element that has a default.
     */
    private static void allowHarmlessAdditions(JApiClass compared) {
        if (compared.getChangeStatus() != JApiChangeStatus.MODIFIED) {
            return;
        }
        Class<?> type = ClassUtils.resolveClassName(compared.getFullyQualifiedName(), null);
        for (JApiMethod method : compared.getMethods()) {
            if (method.getChangeStatus() == JApiChangeStatus.NEW
                    && (type.isSealed()
                            || (type.isAnnotation()
                                    && ClassUtils.getMethod(type, method.getName())
                                                    .getDefaultValue()
                                            != null))) {
                method.getCompatibilityChanges().clear();
            }
        }
    }

    /** A type nested in a package-private interface is public in the class file, but no user can name it. */
    private static boolean canBeNamed(CtClass type) {
        CtClass outer = Machine.unchecked(type::getDeclaringClass);
        return outer == null || (Modifier.isPublic(outer.getModifiers()) && canBeNamed(outer));
    }

    private static List<String> entries(String classPath) {
        return List.of(classPath.split(File.pathSeparator));
    }

    private Path pack(Contents contents) throws IOException {
        Path jar = directory.resolve("today.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> file : contents.files().entrySet()) {
                out.putNextEntry(new JarEntry(file.getKey()));
                out.write(file.getValue());
            }
        }
        return jar;
    }
}
