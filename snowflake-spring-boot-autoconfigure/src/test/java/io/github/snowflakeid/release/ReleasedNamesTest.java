package io.github.snowflakeid.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiMethod;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import javassist.CtClass;
import javassist.Modifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.util.ClassUtils;

/** What programs and dashboards written against the release refer to. Names may be added, but none may go. */
class ReleasedNamesTest {

    private static final Path CLASSES = Path.of("target/classes");

    @TempDir
    Path directory;

    @Test
    void everyPublicSignatureStillLinksAndCompiles() {
        JApiCmpArchive released = new JApiCmpArchive(Release.jar().toFile(), "released");
        JApiCmpArchive current = new JApiCmpArchive(currentJar().toFile(), "current");
        Options options = Options.newDefault();
        options.setOldArchives(List.of(released));
        options.setNewArchives(List.of(current));
        options.addExcludeFromArgument(Optional.of("*.internal"), false);
        options.addIgnoreMissingClassRegularExpression(".*\\.internal\\..*");
        options.setOutputOnlyModifications(true);

        List<JApiClass> types =
                new JarArchiveComparator(JarArchiveComparatorOptions.of(options)).compare(released, current);

        assertThat(types).map(JApiClass::getFullyQualifiedName).contains("io.github.snowflakeid.IdGenerator");
        // The comparison includes package-private members, which this filter drops.
        new OutputFilter(options).filter(types);
        types.forEach(ReleasedNamesTest::allowHarmlessAdditions);
        List<JApiClass> broken = types.stream()
                .filter(type ->
                        type.getOldClass().filter(ReleasedNamesTest::canBeNamed).isPresent())
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .toList();
        assertThat(broken)
                .withFailMessage(() -> "Restore what is marked with ! or * below.\n"
                        + new StdoutOutputGenerator(options, new ArrayList<>(broken)).generate())
                .isEmpty();
    }

    @Test
    void everyPropertyIsStillDeclared() throws IOException {
        try (FileSystem released = FileSystems.newFileSystem(Release.jar())) {
            assertThat(properties(CLASSES)).containsAll(properties(released.getPath("/")));
        }
    }

    @Test
    void everyMeterIsStillRegisteredWithItsTypeAndTag() {
        Contexts.runner(directory).withConfiguration(metricsAutoConfiguration()).run(context -> {
            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            context.getBeanProvider(MeterBinder.class).forEach(binder -> binder.bindTo(registry));

            assertThat(registry.getMeters())
                    .map(meter -> describe(meter.getId()))
                    .contains(
                            "COUNTER snowflake.ids.issued",
                            "COUNTER snowflake.clock.steps.back",
                            "COUNTER snowflake.store.failures",
                            "COUNTER snowflake.worker.changes",
                            "COUNTER snowflake.refusals cause=clock_moved_backwards",
                            "COUNTER snowflake.refusals cause=clock_out_of_range",
                            "COUNTER snowflake.refusals cause=clock_stalled",
                            "COUNTER snowflake.refusals cause=worker_unavailable",
                            "COUNTER snowflake.refusals cause=closed",
                            "GAUGE snowflake.lead",
                            "GAUGE snowflake.reservation.remaining",
                            "GAUGE snowflake.layout.remaining");
        });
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

    private static String describe(Meter.Id meter) {
        String cause = meter.getTag("cause");
        return meter.getType() + " " + meter.getName() + (cause == null ? "" : " cause=" + cause);
    }

    private static AutoConfigurations metricsAutoConfiguration() {
        return AutoConfigurations.of(ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("io.github.snowflakeid.") && name.contains("Metrics"))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new));
    }

    private Path currentJar() {
        Path jar = directory.resolve("current.jar");
        int exit = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "-cf", jar.toString(), "-C", CLASSES.toString(), ".");
        assertThat(exit).isZero();
        return jar;
    }

    private static List<String> properties(Path root) throws IOException {
        JsonNode metadata = new ObjectMapper()
                .readTree(Files.readString(root.resolve("META-INF/spring-configuration-metadata.json")));
        List<String> names = metadata.get("properties").findValuesAsText("name");
        assertThat(names).isNotEmpty();
        return names;
    }
}
