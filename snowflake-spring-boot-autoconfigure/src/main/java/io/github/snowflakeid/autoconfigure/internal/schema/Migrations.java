package io.github.snowflakeid.autoconfigure.internal.schema;

import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.Platform;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/**
 * Gets one of our tables into the application's database. The application's migrations go first, since they may bring
 * it. Then we create it if we may, and otherwise wait for a migration that runs in the background or elsewhere.
 */
public final class Migrations {

    private static final long POLL_MILLIS = 250;

    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;

    public Migrations(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        environment = beans.getBean(Environment.class);
    }

    /**
     * Runs the migrations, and returns whether the table may be created now.
     *
     * @param allowed whether the settings let us create the table
     * @param missing whether the table is known to be missing
     * @throws Deadlock if only a migration that waits for the caller could bring the table
     */
    public boolean run(DataSource database, boolean allowed, BooleanSupplier missing) {
        BooleanSupplier mayCreate = () -> allowed && !wouldStopFlyway(database, missing);
        BooleanSupplier assured = () -> mayCreate.getAsBoolean() || !missing.getAsBoolean();
        // A Java migration may call the generator while it runs. And Flyway would go without one that is being created.
        List<String> inJava = BeanNames.of(beans, "org.flywaydb.core.api.migration.JavaMigration");
        boolean postponed =
                !inJava.isEmpty() && (assured.getAsBoolean() || inJava.stream().anyMatch(beans::isCurrentlyInCreation));
        boolean ranAll = !postponed && new Initializers(beans).run(assured);
        if (!ranAll && !assured.getAsBoolean()) {
            throw new Deadlock();
        }
        return mayCreate.getAsBoolean();
    }

    /** Repeats a use of the table for as long as it finds none, up to {@code acquire-timeout}. */
    public void await(Runnable use) {
        long deadline = Platform.JVM.uptimeMillis()
                + TypedValues.acquireTimeout(environment).toMillis();
        for (boolean first = true; ; first = false) {
            try {
                use.run();
                return;
            } catch (MissingTableException e) {
                if (Platform.JVM.uptimeMillis() >= deadline) {
                    throw e;
                }
                if (first) {
                    LogFactory.getLog(Migrations.class)
                            .info("Waiting up to snowflake.acquire-timeout for a migration. "
                                    + Messages.of(e.problem(), e.fix()));
                }
                Platform.JVM.sleep(POLL_MILLIS);
            }
        }
    }

    /** Flyway refuses a database that has tables and no history, so ours must not be the first. */
    private boolean wouldStopFlyway(DataSource database, BooleanSupplier missing) {
        boolean acceptsTables = environment.getProperty("spring.flyway.baseline-on-migrate", Boolean.class, false)
                && "0".equals(environment.getProperty("spring.flyway.baseline-version"));
        return !acceptsTables
                && !BeanNames.of(beans, "org.flywaydb.core.Flyway").isEmpty()
                && missing.getAsBoolean()
                && isEmpty(database);
    }

    private static boolean isEmpty(DataSource database) {
        try (Connection connection = database.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), null, "%", new String[] {"TABLE"})) {
            while (tables.next()) {
                if (!"INFORMATION_SCHEMA".equalsIgnoreCase(tables.getString("TABLE_SCHEM"))) {
                    return false;
                }
            }
            return true;
        } catch (SQLException e) {
            throw new SettingException(
                            "The database did not list its tables: " + Messages.causes(e) + ".",
                            "Remove the cause that this message names, and start again.")
                    .because(e);
        }
    }

    /** A migration needs IDs, and IDs need a table that only a migration may create. */
    public static final class Deadlock extends SettingException {

        private static final long serialVersionUID = 1L;

        Deadlock() {
            super(
                    "A database migration needs IDs or numbers, so it cannot create the library's table in time.",
                    "Let the library create the table, with snowflake.jdbc.initialize-schema=always. On an empty database,"
                            + " also set spring.flyway.baseline-on-migrate=true and spring.flyway.baseline-version=0,"
                            + " so that Flyway accepts the table and still runs every migration.");
        }
    }
}
