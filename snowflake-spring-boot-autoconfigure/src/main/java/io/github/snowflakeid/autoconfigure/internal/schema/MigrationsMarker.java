package io.github.snowflakeid.autoconfigure.internal.schema;

import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/**
 * A bean that is never created. Boot records in its definition which beans initialise the database, and the jdbc store
 * and series both read that to get their tables.
 */
@Configuration(value = MigrationsMarker.NAME, proxyBeanMethods = false)
@Lazy
@DependsOnDatabaseInitialization
public class MigrationsMarker {

    static final String NAME = "snowflakeMigrationsMarker";
}
