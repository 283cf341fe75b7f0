package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeDataSource;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.store.Migrations.TableState;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/** The jdbc strategy. It touches no {@code DataSource} unless it is chosen. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(JdbcProperties.class)
class JdbcStoreConfiguration extends StoreConfiguration implements DisposableBean {

    private static final String R2DBC = "io.r2dbc.spi.ConnectionFactory";

    private final ObjectProvider<DataSource> marked;
    private final StoreConnections connections = new StoreConnections();

    JdbcStoreConfiguration(
            ConfigurableListableBeanFactory beans, @SnowflakeDataSource ObjectProvider<DataSource> marked) {
        super("jdbc", beans);
        this.marked = marked;
    }

    @Override
    public MarkStore open() {
        JdbcProperties jdbc = beans.getBean(JdbcProperties.class);
        DataSource chosen = Stores.keepOpen(beans, DataSource.class, dataSource());
        // A marked DataSource is the store's own already.
        DataSource dataSource = marked.stream().findAny().isPresent() ? chosen : connections.from(chosen);
        boolean create = jdbc.initializeSchema().appliesTo(dataSource);
        MarkStore store = new JdbcMarkStore(dataSource, jdbc.tableName(), create);
        Supplier<TableState> table = () -> TableState.of(dataSource, jdbc.tableName());
        Runnable migrate = () -> new Migrations(beans).run(() -> create || table.get() == TableState.PRESENT);
        new JavaMigrations(beans).order(migrate, create, table);
        return store;
    }

    /** {@link Stores} has this bean injected, so the stores and their users have closed by now. */
    @Override
    public void destroy() throws Exception {
        connections.close();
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
}
