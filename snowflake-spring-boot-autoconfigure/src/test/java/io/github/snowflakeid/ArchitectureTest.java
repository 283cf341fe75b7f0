package io.github.snowflakeid;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.InetAddress;
import java.net.NetworkInterface;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.github.snowflakeid";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void theGeneratorNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".internal")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT, ROOT + ".internal", "java..", "org.jspecify..")
                .check(MAIN);
    }

    @Test
    void storesNeedNoSpringAndNoLaterLayer() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".worker..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", ROOT + ".persistence..", ROOT + ".json..", ROOT + ".autoconfigure..")
                .check(MAIN);
    }

    @Test
    void nothingImportsTheWiring() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".autoconfigure..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".autoconfigure..")
                .check(MAIN);
    }

    /** Public is for ever: add to this list only what a user needs. */
    @Test
    void theseAreThePublicTypes() {
        assertThat(MAIN.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)
                                && !type.getPackageName().endsWith(".internal"))
                        .filter(type -> type.getEnclosingClass()
                                .map(outer -> outer.getModifiers().contains(JavaModifier.PUBLIC))
                                .orElse(true))
                        .map(type -> type.getName().substring(ROOT.length() + 1)))
                .containsExactlyInAnyOrder(
                        "IdGenerator",
                        "SnowflakeGenerator",
                        "SnowflakeGenerator$Builder",
                        "GeneratorStatus",
                        "IdLayout",
                        "IdLayout$Builder",
                        "IdParts",
                        "IdFormat",
                        "WorkerIdStrategy",
                        "MarkStore",
                        "IdGenerationException",
                        "ClockMovedBackwardsException",
                        "WorkerUnavailableException",
                        "worker.etcd.EtcdStoreBuilder",
                        "worker.jdbc.JdbcMarkStore",
                        "persistence.SnowflakeId",
                        "json.JsonStringId",
                        "autoconfigure.SnowflakeAutoConfiguration",
                        "autoconfigure.SnowflakeGeneratorCustomizer",
                        "autoconfigure.EtcdConnectionDetails",
                        "autoconfigure.SnowflakeDataSource");
    }

    @Test
    void nothingAsksDnsOrTheNetworkInterfacesWhoWeAre() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(InetAddress.class, NetworkInterface.class)
                .check(MAIN);
    }
}
