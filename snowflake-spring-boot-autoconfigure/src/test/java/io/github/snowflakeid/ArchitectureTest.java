package io.github.snowflakeid;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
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

    @Test
    void nothingAsksDnsOrTheNetworkInterfacesWhoWeAre() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(InetAddress.class, NetworkInterface.class)
                .check(MAIN);
    }
}
