package io.github.snowflakeid.autoconfigure.hints;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.testing.Machine;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.javapoet.ClassName;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.servlet.function.ServerRequest;

/** Finds the main classes that reflect, and compares what they reach with the hints for a native image. */
class RuntimeHintsTest {

    private static final String ROOT = "io.github.snowflakeid";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);
    private static final RuntimeHints HINTS = new RuntimeHints();

    private static final Pattern FINDS_A_MEMBER =
            Pattern.compile(".*\\.(Class\\.get(Declared.*(?<!Annotations)|Method.*"
                    + "|Field.*|Constructor.*|RecordComponents)|ClassUtils\\.(get|has)Method.*|Proxy\\.newProxyInstance"
                    + "|ReflectionUtils\\.(find|doWith|getAll).*|BeanUtils\\.(instantiate|copy).*|MethodHandles.Lookup\\..*"
                    + "|(DirectFieldAccessor|BeanWrapperImpl)\\.<init>)");
    private static final Pattern FINDS_A_CLASS = Pattern.compile(
            ".*\\.(Class\\.forName|ClassUtils\\.(isPresent|forName|resolveClassName)|BeanNames\\.of|\\w+StoreFactory\\.has)");

    /** For each class, members that it reaches. A name with no parentheses is a field. */
    private static final Map<String, List<String>> MEMBERS = Map.ofEntries(
            entry("PaddedLong", List.of(ROOT + ".internal.issue.PaddedLong#value")),
            entry("LivePool", List.of("com.zaxxer.hikari.HikariConfig#getCredentials()")),
            entry("Spares", List.of("java.sql.Connection#commit()")),
            entry("OpenApiIds", List.of("io.swagger.v3.core.converter.AnnotatedType#getType()")),
            entry(
                    "WebIds",
                    List.of(
                            "org.springframework.web.servlet.function.support.RouterFunctionMapping#messageConverters")),
            entry(
                    "Binders",
                    List.of(
                            "org.springframework.validation.DataBinder#conversionService",
                            "org.springframework.validation.DataBinder#typeConverter")),
            entry(
                    "JacksonCodecs",
                    List.of(
                            "org.springframework.http.converter.json.MappingJackson2HttpMessageConverter#getObjectMapper()",
                            "org.springframework.http.codec.json.Jackson2JsonEncoder#objectMapperRegistrations")),
            entry(
                    "WebMvcIds",
                    List.of("org.springframework.web.servlet.mvc.method.annotation."
                            + "ResponseBodyEmitterReturnValueHandler#sseMessageConverters")),
            entry("HibernateColumns", List.of("org.hibernate.event.spi.PreInsertEvent#getSession()")),
            entry("HibernateKeyCheck", List.of("org.hibernate.integrator.spi.Integrator#integrate()")),
            entry("HibernateKeyGenerator", List.of("org.hibernate.generator.GeneratorCreationContext#getProperty()")),
            entry("HibernateTypedKeys", List.of("org.hibernate.mapping.Component#setIdentifierGeneratorStrategy()")),
            entry(
                    "TransactionWatch",
                    List.of(
                            "org.springframework.jdbc.support.JdbcTransactionManager#getDataSource()",
                            "org.springframework.orm.jpa.JpaTransactionManager#getDataSource()")),
            entry(
                    "JedisClients",
                    List.of("org.springframework.data.redis.connection.jedis.JedisClientConfiguration#isUseSsl()")),
            entry("JedisSentinelFactory", List.of("redis.clients.jedis.JedisSentinelPool#masterListeners")),
            entry(
                    "LettuceClients",
                    List.of(
                            "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory#configuration")));

    /** These read the application's classes, which the last test covers. */
    private static final Set<String> READ_THE_APPLICATION = Set.of(
            "AnnotatedMembers",
            "AnnotatedTypeHints",
            "Attribute",
            "ClientIds",
            "Copies",
            "Declarations",
            "GraphQlIds",
            "HibernateColumn",
            "KeyType",
            "MybatisKeyInterceptor",
            "ValueClasses");

    /** MetadataTest covers the records of the settings. */
    private static final Set<String> UNCHECKED = Set.of("KnownKey");

    @BeforeAll
    static void register() {
        AotServices.factories().load(RuntimeHintsRegistrar.class).stream()
                .filter(registrar -> registrar.getClass().getName().startsWith(ROOT))
                .forEach(registrar -> registrar.registerHints(HINTS, RuntimeHintsTest.class.getClassLoader()));
    }

    @Test
    void everyClassThatFindsMembersIsListedHere() {
        assertThat(callersOf(FINDS_A_MEMBER)
                        .map(type -> type.getName().replaceAll(".*\\.|\\$.*", ""))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(Stream.of(MEMBERS.keySet(), READ_THE_APPLICATION, UNCHECKED)
                        .flatMap(Set::stream)
                        .toList());
    }

    @Test
    void theListedMembersHaveHints() {
        assertThat(MEMBERS.values().stream().flatMap(List::stream)).allMatch(RuntimeHintsTest::hasHint);
        assertThat(HINTS)
                .matches(proxies().forInterfaces(Connection.class))
                .matches(proxies().forInterfaces(ServerRequest.class));
    }

    @Test
    void everyClassThatIsLookedUpByNameHasAHint() {
        assertThat(callersOf(FINDS_A_CLASS)
                        .flatMap(RuntimeHintsTest::classNamesIn)
                        .distinct())
                .contains("org.springframework.jdbc.datasource.AbstractDataSource")
                .allMatch(name -> reflection().onType(load(name)).test(HINTS));
    }

    @PublicId("path")
    record PathId(long value) {}

    record RowId(long value) {}

    static class Row {
        @SnowflakeId
        RowId id;
    }

    record Unrelated(long value) {}

    @Test
    void theApplicationsAnnotatedClassesAndTypedIdsHaveHints() throws NoSuchMethodException {
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        AutoConfigurationPackages.register(beans, getClass().getPackageName());
        DefaultGenerationContext generation = new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get(getClass())), new InMemoryGeneratedFiles());

        AotServices.factories().load(BeanFactoryInitializationAotProcessor.class).stream()
                .filter(processor -> processor.getClass().getName().startsWith(ROOT))
                .forEach(processor -> processor.processAheadOfTime(beans).applyTo(generation, null));

        assertThat(generation.getRuntimeHints())
                .matches(reflection().onField(Row.class, "id"))
                .matches(reflection().onMethod(PathId.class, "value").invoke())
                .matches(reflection()
                        .onConstructor(RowId.class.getDeclaredConstructor(long.class))
                        .invoke())
                .matches(reflection().onType(Unrelated.class).negate());
    }

    private static Stream<JavaClass> callersOf(Pattern target) {
        return MAIN.stream()
                .filter(type -> type.getCodeUnitAccessesFromSelf().stream()
                        .anyMatch(call -> target.matcher(call.getTargetOwner().getName() + "." + call.getName())
                                .matches()));
    }

    /** A class file spells a type with slashes, so a name with dots is a string. */
    private static Stream<String> classNamesIn(JavaClass type) {
        String file = Machine.unchecked(() -> {
            try (InputStream in =
                    type.getSource().orElseThrow().getUri().toURL().openStream()) {
                return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            }
        });
        return Pattern.compile("\\b(com|io|javax|org|redis|tools)(\\.[a-z0-9]+)+\\.[A-Z]\\w+")
                .matcher(file.replaceAll("(?s)[\\x00\\x01]\\x00.", " "))
                .results()
                .map(MatchResult::group)
                .filter(name -> ClassUtils.isPresent(name, null));
    }

    private static boolean hasHint(String member) {
        Class<?> type = load(member.split("#", 2)[0]);
        String name = member.split("#", 2)[1];
        return name.endsWith("()")
                ? Stream.of(type.getMethods())
                        .filter(method -> name.equals(method.getName() + "()"))
                        .anyMatch(
                                method -> reflection().onMethod(method).invoke().test(HINTS))
                : reflection().onField(ReflectionUtils.findField(type, name)).test(HINTS);
    }

    private static Class<?> load(String name) {
        return ClassUtils.resolveClassName(name, null);
    }
}
