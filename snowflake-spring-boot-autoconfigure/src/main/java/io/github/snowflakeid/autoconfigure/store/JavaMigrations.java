package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.store.Migrations.TableState;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Flyway's Java migrations may be beans that inject the generator, which then cannot wait for Flyway. */
final class JavaMigrations {

    private static final String TYPE = "org.flywaydb.core.api.migration.JavaMigration";
    private static final String PROBLEM =
            "A Flyway Java migration needs the generator, so no migration can create the table of snowflake.strategy=jdbc in time.";
    private static final String RECIPE =
            "Set snowflake.jdbc.initialize-schema=always, so that the generator creates it,"
                    + " with spring.flyway.baseline-on-migrate=true and spring.flyway.baseline-version=0, so that Flyway"
                    + " accepts the table and still runs every migration.";

    private final ConfigurableListableBeanFactory beans;

    JavaMigrations(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Runs the initialisers now, unless there are such beans and the generator can safely start ahead of them. */
    void order(Runnable initializers, boolean createsTable, Supplier<TableState> table) {
        List<String> migrations = names();
        if (migrations.isEmpty()) {
            initializers.run();
            return;
        }
        if (createsTable && flywayAcceptsTheTable()) {
            return;
        }
        TableState before = table.get();
        if (before == TableState.PRESENT) {
            return;
        }
        boolean injecting = migrations.stream().anyMatch(beans::isCurrentlyInCreation);
        if (before == TableState.UNKNOWN) {
            initializers.run();
        } else if (injecting && createsTable) {
            // This works where Flyway has run before. On an empty database, Flyway's own advice would skip version 1.
            LogFactory.getLog(JavaMigrations.class).warn(Messages.of(PROBLEM, RECIPE));
        } else {
            explainingACycle(initializers);
            if (injecting && table.get() == TableState.MISSING) {
                throw new SettingException(PROBLEM, RECIPE);
            }
        }
    }

    private void explainingACycle(Runnable initializers) {
        try {
            initializers.run();
        } catch (BeanCreationException e) {
            if (e.getMostSpecificCause() instanceof BeanCurrentlyInCreationException cycle
                    && cycle.getBeanName() != null
                    && beans.isCurrentlyInCreation(cycle.getBeanName())) {
                // With the cycle as its cause, Boot would report that in place of this advice.
                throw new SettingException(PROBLEM, RECIPE);
            }
            throw e;
        }
    }

    private boolean flywayAcceptsTheTable() {
        Environment environment = beans.getBean(Environment.class);
        return environment.getProperty("spring.flyway.baseline-on-migrate", Boolean.class, false)
                && "0".equals(environment.getProperty("spring.flyway.baseline-version"));
    }

    private List<String> names() {
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(TYPE, loader)
                ? Arrays.asList(beans.getBeanNamesForType(ClassUtils.resolveClassName(TYPE, loader), true, false))
                : List.of();
    }
}
