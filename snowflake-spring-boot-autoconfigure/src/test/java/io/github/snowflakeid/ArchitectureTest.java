package io.github.snowflakeid;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.net.InetAddress;
import java.net.NetworkInterface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

    private static final String ROOT = "io.github.snowflakeid";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void theGeneratorNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".internal..", ROOT + ".counter..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        ROOT, ROOT + ".internal..", ROOT + ".counter..", "java..", "javax.crypto..", "org.jspecify..")
                .check(MAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "internal, internal.issue",
        "internal, internal.local",
        "internal, internal.shared",
        "internal.issue, internal.local",
        "internal.issue, internal.shared",
        "internal.local, internal.shared",
        "internal.shared, internal.local",
        "worker.., internal.issue",
        "worker.., internal.local",
        "worker.., internal.shared"
    })
    void onePackageDoesNotKnowAnother(String one, String another) {
        noClasses()
                .that()
                .resideInAPackage(ROOT + "." + one)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + "." + another)
                .check(MAIN);
    }

    @Test
    void storesDoNotKnowEachOther() {
        slices().matching(ROOT + ".worker.(*)..")
                .should()
                .notDependOnEachOther()
                .check(MAIN);
    }

    @Test
    void theRootKeepsToTheApi() {
        assertThat(new File("src/main/java/io/github/snowflakeid").listFiles(File::isFile))
                .hasSizeLessThanOrEqualTo(18);
    }

    @Test
    void storesNeedNoSpringAndNoLaterLayer() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".worker..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "org.springframework..",
                                ROOT + ".persistence..",
                                ROOT + ".json..",
                                ROOT + ".autoconfigure..")
                        .and(resideOutsideOfPackage("org.springframework.data.redis..")))
                .check(MAIN);
    }

    @Test
    void ofTheStoresOnlyRedisUsesSpringDataRedis() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".worker..")
                .and()
                .resideOutsideOfPackage(ROOT + ".worker.redis")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.data.redis..")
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
                        .filter(ArchitectureTest::isApi)
                        .map(type -> type.getName().substring(ROOT.length() + 1)))
                .containsExactlyInAnyOrder(
                        "IdGenerator",
                        "SnowflakeGenerator",
                        "SnowflakeGenerator$Builder",
                        "GeneratorStatus",
                        "WorkerStatus",
                        "WorkerStatus$State",
                        "IdLayout",
                        "IdLayout$Builder",
                        "IdParts",
                        "IdFormat",
                        "PublicIds",
                        "WorkerIdStrategy",
                        "MarkStore",
                        "MarkStore$Lease",
                        "IdGenerationException",
                        "ClockMovedBackwardsException",
                        "WorkerUnavailableException",
                        "worker.etcd.EtcdStoreBuilder",
                        "worker.kubernetes.KubernetesStoreBuilder",
                        "worker.jdbc.JdbcMarkStore",
                        "worker.redis.RedisMarkStore",
                        "worker.zookeeper.ZooKeeperMarkStore",
                        "worker.mongodb.BlockingMongoStore",
                        "worker.mongodb.ReactiveMongoStore",
                        "counter.IdCounter",
                        "counter.IdCounters",
                        "counter.IdCounters$Builder",
                        "counter.IdCounters$Reset",
                        "counter.CounterStatus",
                        "persistence.SnowflakeId",
                        "json.JsonStringId",
                        "json.PublicId",
                        "autoconfigure.SnowflakeAutoConfiguration",
                        "autoconfigure.SnowflakeGeneratorCustomizer",
                        "autoconfigure.EtcdConnectionDetails",
                        "autoconfigure.SnowflakeDataSource");
    }

    @Test
    void thePublicApiNamesNoInternalType() {
        DescribedPredicate<JavaClass> internal = resideInAnyPackage(ROOT + "..internal..");
        assertThat(MAIN.stream()
                        .filter(ArchitectureTest::isApi)
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)
                                || member.getModifiers().contains(JavaModifier.PROTECTED)))
                .isNotEmpty()
                .noneMatch(member -> member.getAllInvolvedRawTypes().stream().anyMatch(internal));
    }

    private static boolean isApi(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && !type.getPackageName().contains(".internal")
                && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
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
