package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeDataSource;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.store.Migrations.TableState;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/** The jdbc strategy. It touches no {@code DataSource} unless it is chosen. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(JdbcProperties.class)
class JdbcStoreConfiguration extends StoreConfiguration {

    private static final String R2DBC = "io.r2dbc.spi.ConnectionFactory";

    private final ObjectProvider<DataSource> marked;

    JdbcStoreConfiguration(
            ConfigurableListableBeanFactory beans, @SnowflakeDataSource ObjectProvider<DataSource> marked) {
        super("jdbc", beans);
        this.marked = marked;
    }

    /** Never created. Boot records in its definition which beans initialise the database. */
    @Bean(Migrations.MARKER)
    @Lazy
    @DependsOnDatabaseInitialization
    static Migrations.Marker snowflakeMigrationsMarker() {
        return new Migrations.Marker();
    }

    @Override
    public MarkStore open() {
        JdbcProperties jdbc = beans.getBean(JdbcProperties.class);
        DataSource dataSource = Stores.keepOpen(beans, DataSource.class, dataSource());
        boolean create = switch (jdbc.initializeSchema()) {
            case ALWAYS -> true;
            case EMBEDDED -> isEmbedded(dataSource);
            case NEVER -> false;
        };
        MarkStore store = new JdbcMarkStore(dataSource, jdbc.tableName(), create);
        Supplier<TableState> table = () -> TableState.of(dataSource, jdbc.tableName());
        Runnable migrate = () -> new Migrations(beans).run(() -> create || table.get() == TableState.PRESENT);
        new JavaMigrations(beans).order(migrate, create, table);
        return store;
    }

    private DataSource dataSource() {
        ObjectProvider<DataSource> candidates =
                marked.stream().findAny().isPresent() ? marked : beans.getBeanProvider(DataSource.class);
        return uniqueBean(
                        DataSource.class,
                        candidates,
                        "Mark exactly one with @SnowflakeDataSource, or make one @Primary.")
                .orElseThrow(() -> refusal("there is no DataSource bean.", howToAddDataSource()));
    }

    private String howToAddDataSource() {
        ClassLoader loader = beans.getBeanClassLoader();
        boolean r2dbc = has(R2DBC)
                && beans.getBeanNamesForType(ClassUtils.resolveClassName(R2DBC, loader), true, false).length > 0;
        return r2dbc
                ? "This strategy cannot use R2DBC, and Spring Boot ignores spring.datasource.url beside an R2DBC"
                        + " ConnectionFactory. Add HikariCP and a JDBC driver, and declare a HikariDataSource with"
                        + " @Bean(defaultCandidate = false) and @SnowflakeDataSource. Or choose another strategy."
                : "Add spring-boot-starter-jdbc and set spring.datasource.url, or choose another strategy.";
    }

    private boolean isEmbedded(DataSource dataSource) {
        return has("org.springframework.boot.jdbc.EmbeddedDatabaseConnection")
                && has("org.springframework.jdbc.core.JdbcTemplate")
                && EmbeddedDatabaseConnection.isEmbedded(dataSource);
    }
}
