package io.github.snowflakeid.autoconfigure.internal.schema;

import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** What the jdbc store and series both need to get their tables. */
@Configuration(proxyBeanMethods = false)
public class SchemaConfiguration {

    /** Never created. Boot records in its definition which beans initialise the database. */
    @Bean(Migrations.MARKER)
    @Lazy
    @DependsOnDatabaseInitialization
    static Migrations.Marker snowflakeMigrationsMarker() {
        return new Migrations.Marker();
    }
}
