package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Launch;
import io.github.snowflakeid.autoconfigure.internal.beans.MemoryStore;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.beans.TestRunStore;
import io.github.snowflakeid.autoconfigure.internal.beans.UsedPools;
import io.github.snowflakeid.autoconfigure.internal.schema.JdbcProperties;
import io.github.snowflakeid.autoconfigure.internal.schema.Migrations;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** The jdbc strategy. It touches no {@code DataSource} unless it is chosen. */
final class JdbcStoreFactory extends AbstractStoreFactory implements DatabaseFactory {

    private static final String R2DBC = "io.r2dbc.spi.ConnectionFactory";
    private static final long LONGEST_LOOK_SECONDS = 10;

    private final ObjectProvider<DataSource> marked;
    private final SingletonSupplier<JdbcProperties> settings;
    private final StoreConnections connections = new StoreConnections();
    private final UsedPools pools = new UsedPools();

    JdbcStoreFactory(ConfigurableListableBeanFactory beans, ObjectProvider<DataSource> marked) {
        super("jdbc", beans);
        this.marked = marked;
        settings = SingletonSupplier.of(() -> TypedValues.of(beans, JdbcProperties.class));
    }

    @Override
    public String title() {
        return "its DataSource";
    }

    @Override
    public boolean isPresent() {
        return !BeanNames.of(beans, DataSource.class.getName()).isEmpty();
    }

    @Override
    public boolean isNamed() {
        return marked.stream().findAny().isPresent();
    }

    @Override
    public MarkStore open() {
        // A setting that cannot be read is reported first, whatever else is wrong.
        settings.obtain();
        return withTable(connections());
    }

    @Override
    public MarkStore openUnasked(Launch launch) {
        UnaskedDatabase.requireFit(dataSource(), TypedValues.acquireTimeout(beans.getBean(Environment.class)));
        DataSource database = connections();
        if (launch != Launch.TEST) {
            return withTable(database);
        }
        try {
            withTable(database);
            return new TestRunStore(store(database, false));
        } catch (Migrations.Deadlock emptyDatabase) {
            // A test's database is empty at every run, where a deployment's is so only once.
            return new MemoryStore();
        }
    }

    @Override
    public MarkStore openToRead() {
        return store(connections(), false);
    }

    private MarkStore withTable(DataSource database) {
        Migrations migrations = new Migrations(beans);
        MarkStore asItIs = store(database, false);
        boolean allowed = settings.obtain().initializeSchema().appliesTo(database);
        MarkStore store = store(
                database,
                migrations.run(database, allowed, () -> lookFor(asItIs).isPresent()));
        migrations.await(() -> lookFor(store).ifPresent(missing -> {
            throw missing;
        }));
        return store;
    }

    /** Returns the failure if the table is missing. Any other is left to the claim, which retries and explains it. */
    private static Optional<MissingTableException> lookFor(MarkStore store) {
        try {
            Platform.JVM
                    .call("snowflake-database", () -> store.read("default", "layout"))
                    .get(LONGEST_LOOK_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            if (e.getCause() instanceof MissingTableException missing) {
                return Optional.of(missing);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Optional.empty();
    }

    private MarkStore store(DataSource database, boolean create) {
        return new JdbcMarkStore(database, settings.obtain().tableName(), create);
    }

    /** A marked DataSource is the store's own already. */
    private DataSource connections() {
        DataSource chosen = Stores.keepOpen(beans, DataSource.class, dataSource());
        pools.add(chosen);
        return isNamed() ? chosen : connections.from(chosen);
    }

    @Override
    public void close() throws Exception {
        pools.clear();
        connections.close();
    }

    private DataSource dataSource() {
        ObjectProvider<DataSource> candidates = isNamed() ? marked : beans.getBeanProvider(DataSource.class);
        return uniqueBean(
                        DataSource.class,
                        candidates,
                        "Mark exactly one with @SnowflakeDataSource, or make one @Primary.")
                .orElseThrow(() -> refusal("there is no DataSource bean.", howToAddDataSource()));
    }

    private String howToAddDataSource() {
        return !BeanNames.of(beans, R2DBC).isEmpty()
                ? "This strategy cannot use R2DBC, and Spring Boot ignores spring.datasource.url beside an R2DBC"
                        + " ConnectionFactory. Add HikariCP and a JDBC driver, and declare a HikariDataSource with"
                        + " @Bean(defaultCandidate = false) and @SnowflakeDataSource. Or choose another strategy."
                : "Add spring-boot-starter-jdbc and set spring.datasource.url, or choose another strategy.";
    }
}
