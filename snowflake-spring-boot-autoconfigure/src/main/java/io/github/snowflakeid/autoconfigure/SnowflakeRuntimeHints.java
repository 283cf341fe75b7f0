package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;
import org.springframework.validation.DataBinder;

/** What our own classes reach by reflection or as a resource. */
final class SnowflakeRuntimeHints implements RuntimeHintsRegistrar {

    private static final String ADAPTERS = "io.github.snowflakeid.persistence.internal.hibernate.";

    /** We ask whether these are on the class path, or find their beans by the name of the type. */
    private static final List<String> LOOKED_UP = List.of(
            "com.fasterxml.jackson.annotation.JsonIdentityInfo",
            "com.fasterxml.jackson.databind.ObjectMapper",
            "com.zaxxer.hikari.HikariDataSource",
            "io.r2dbc.spi.ConnectionFactory",
            "javax.sql.DataSource",
            "org.crac.Core",
            "org.flywaydb.core.Flyway",
            "org.flywaydb.core.api.migration.JavaMigration",
            "org.hibernate.Session",
            "org.hibernate.jpa.event.spi.CallbackRegistry",
            "org.springframework.boot.jdbc.EmbeddedDatabaseConnection",
            "org.springframework.data.repository.support.Repositories",
            "org.springframework.jdbc.core.JdbcTemplate",
            "org.springframework.jdbc.datasource.AbstractDataSource",
            "org.springframework.orm.jpa.EntityManagerHolder",
            "org.springframework.transaction.PlatformTransactionManager",
            "tools.jackson.databind.ObjectMapper");

    /** We find public methods of these by name. */
    private static final List<String> CALLED = List.of(
            "io.swagger.v3.core.converter.AnnotatedType",
            "org.hibernate.event.spi.AbstractEvent",
            "org.hibernate.event.spi.PreInsertEvent",
            "org.hibernate.generator.GeneratorCreationContext",
            "org.hibernate.integrator.spi.Integrator",
            "org.hibernate.mapping.Component",
            "org.hibernate.mapping.SimpleValue",
            "org.hibernate.models.spi.MemberDetails",
            "org.springframework.data.rest.core.mapping.MappingResourceMetadata",
            "org.springframework.data.rest.core.mapping.RepositoryAwareResourceMetadata",
            "org.springframework.jdbc.datasource.DataSourceTransactionManager",
            "org.springframework.jdbc.support.JdbcTransactionManager",
            "org.springframework.orm.hibernate5.HibernateTransactionManager",
            "org.springframework.orm.jpa.JpaTransactionManager",
            "org.springframework.orm.jpa.hibernate.HibernateTransactionManager");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        LOOKED_UP.forEach(type -> hints.reflection().registerTypeIfPresent(loader, type));
        CALLED.forEach(
                type -> hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
        hints.reflection()
                .registerType(
                        TypeReference.of("io.github.snowflakeid.internal.issue.PaddedLong"),
                        type -> type.withField("value"))
                .registerType(
                        DataBinder.class,
                        type -> type.withField("conversionService").withField("typeConverter"));
        BindableRuntimeHintsRegistrar.forTypes(KnownKey.records(loader).stream()
                        .<Class<?>>map(record -> ClassUtils.resolveClassName(record, loader))
                        .toList())
                .registerHints(hints);
        hints.resources()
                .registerPattern("META-INF/spring/" + OwnProperties.class.getName() + ".imports")
                .registerPattern("io/github/snowflakeid/worker/jdbc/schema.sql")
                .registerPattern("io/github/snowflakeid/series/schema.sql")
                .registerPattern("io/github/snowflakeid/sql/postgresql.sql");
        // By name, since Hibernate may be absent.
        for (String type : List.of(
                ADAPTERS + "HibernateKeyGenerator",
                ADAPTERS + "HibernateColumnGenerator",
                ADAPTERS + "HibernateTypedKeys",
                ADAPTERS + "HibernateKeyCheck")) {
            hints.reflection().registerType(TypeReference.of(type), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        }
        // A functional endpoint gets its request through a proxy.
        for (String request : List.of(
                "org.springframework.web.servlet.function.ServerRequest",
                "org.springframework.web.reactive.function.server.ServerRequest")) {
            if (ClassUtils.isPresent(request, loader)) {
                hints.proxies().registerJdkProxy(TypeReference.of(request));
                hints.reflection().registerType(TypeReference.of(request), MemberCategory.INVOKE_PUBLIC_METHODS);
            }
        }
    }
}
