package io.github.snowflakeid;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.util.PatternMatchUtils.simpleMatch;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.github.snowflakeid";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /**
     * Each package, and those that it may use beside the API, {@code internal} and {@code internal.run}. A name that ends
     * in two dots covers the subpackages. The build keeps Spring out of the core, which does not depend on it.
     */
    private static final String LAYERS = """
            (root)                          : internal.issue internal.local internal.host internal.shared
            internal                        :
            internal.run                    :
            internal.issue                  :
            internal.local                  : internal.issue
            internal.host                   : internal.issue
            internal.shared                 : internal.issue
            internal.numbering              : counter..
            counter..                       : internal.numbering
            series..                        : counter.. internal.numbering
            sql                             :
            worker.etcd..                   :
            worker.jdbc                     :
            worker.kubernetes..             :
            worker.mongodb                  :
            worker.redis                    :
            worker.zookeeper                :
            persistence                     : persistence.internal.hibernate
            persistence.internal.model      : persistence counter.. internal.numbering series..
            persistence.internal.hibernate  : persistence persistence.internal.model
            persistence.internal.springdata : persistence persistence.internal.model
            persistence.internal.mybatis    : persistence persistence.internal.model
            persistence.internal.columns    : persistence persistence.internal.model
            json                            : json.internal.*
            json.internal.model             : json persistence
            json.internal.jackson2          : json json.internal.model
            json.internal.jackson3          : json json.internal.model
            json.internal.web               : json json.internal.model
            json.internal.graphql           : json json.internal.model
            json.internal.openapi           : json json.internal.jackson2 json.internal.model persistence
            autoconfigure.internal.settings :
            autoconfigure.internal.beans    : autoconfigure.internal.settings counter.. series..
            autoconfigure.internal.schema   : autoconfigure.internal.*
            autoconfigure                   : autoconfigure.internal.* counter.. series..
            autoconfigure.store             : autoconfigure autoconfigure.internal.* worker.* counter.. internal.numbering
            autoconfigure.series            : autoconfigure autoconfigure.internal.* counter.. internal.numbering series..
            autoconfigure.keys              : autoconfigure autoconfigure.internal.* counter.. persistence* series..
            autoconfigure.web               : autoconfigure autoconfigure.internal.* json*
            autoconfigure.actuate           : autoconfigure autoconfigure.internal.* counter.. series..
            """;

    @Test
    void eachLayerUsesOnlyThoseThatItMay() {
        Map<String, String> uses = LAYERS.lines()
                .map(line -> line.split(":", -1))
                .collect(toMap(row -> row[0].strip(), row -> "(root) internal internal.run" + row[1]));
        LayeredArchitecture rule = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String layer : uses.keySet()) {
            rule = rule.layer(layer).definedBy(layer.equals("(root)") ? ROOT : ROOT + "." + layer);
        }
        for (String layer : uses.keySet()) {
            String[] allowed = uses.keySet().stream()
                    .filter(other -> Stream.of(uses.get(layer).split(" ")).anyMatch(name -> simpleMatch(name, other)))
                    .toArray(String[]::new);
            rule = rule.whereLayer(layer).mayOnlyAccessLayers(allowed);
        }
        rule.ensureAllClassesAreContainedInArchitecture().check(MAIN);
    }

    @Test
    void theGeneratorAndCountersNeedOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".internal..", ROOT + ".counter..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + "..", "java..", "javax.crypto..", "org.jspecify..", "org.crac")
                .check(MAIN);
    }

    /** Add to this list only what a user needs. */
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
                        "series.NumberSeries",
                        "series.DocumentNumber",
                        "persistence.SnowflakeId",
                        "json.JsonStringId",
                        "json.PublicId",
                        "sql.IdSql",
                        "json.MockMvcIds",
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
