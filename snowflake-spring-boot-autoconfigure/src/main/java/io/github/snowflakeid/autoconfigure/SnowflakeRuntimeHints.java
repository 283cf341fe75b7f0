package io.github.snowflakeid.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** What our own classes reach by reflection or as a resource. */
final class SnowflakeRuntimeHints implements RuntimeHintsRegistrar {

    private static final String ADAPTERS = "io.github.snowflakeid.persistence.internal.hibernate.";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {

        hints.resources()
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
        for (String type : List.of(
                "org.hibernate.generator.GeneratorCreationContext",
                "org.hibernate.models.spi.MemberDetails",
                "org.hibernate.event.spi.PreInsertEvent",
                "org.hibernate.integrator.spi.Integrator")) {
            hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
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
