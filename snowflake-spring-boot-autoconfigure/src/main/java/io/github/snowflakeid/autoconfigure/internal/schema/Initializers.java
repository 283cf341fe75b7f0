package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Runs the application's database initialisers ahead of the jdbc strategy. Declaring that order on the generator would
 * impose it on every strategy, and make a cycle wherever an initialiser needs the generator.
 */
final class Migrations {

    static final String MARKER = "snowflakeMigrationsMarker";

    /** The type of the bean whose definition lists the initialisers. */
    static final class Marker {}

    private final ConfigurableListableBeanFactory beans;

    Migrations(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Deferred initialisers wait for JPA, whose listeners may need the generator, so they run only as a last resort. */
    void run(BooleanSupplier tableIsAssured) {
        List<String> deferred = new ArrayList<>();
        for (String initializer : dependsOn(MARKER)) {
            if (reaches(initializer, beans::isCurrentlyInCreation)) {
                continue;
            }
            if (reaches(initializer, this::isJpa)) {
                deferred.add(initializer);
            } else {
                beans.getBean(initializer);
            }
        }
        if (!deferred.isEmpty() && !tableIsAssured.getAsBoolean()) {
            deferred.forEach(beans::getBean);
        }
    }

    private boolean reaches(String name, Predicate<String> sought) {
        Set<String> seen = new HashSet<>();
        for (Deque<String> rest = new ArrayDeque<>(List.of(name)); !rest.isEmpty(); ) {
            String next = BeanFactoryUtils.transformedBeanName(rest.pop());
            if (sought.test(next)) {
                return true;
            }
            if (seen.add(next)) {
                rest.addAll(dependsOn(next));
            }
        }
        return false;
    }

    private List<String> dependsOn(String name) {
        String[] names = beans.containsBeanDefinition(name)
                ? beans.getBeanDefinition(name).getDependsOn()
                : null;
        return names == null ? List.of() : List.of(names);
    }

    private boolean isJpa(String name) {
        Class<?> type = beans.getType(name, false);
        return type != null
                && Stream.concat(Stream.of(type), ClassUtils.getAllInterfacesForClassAsSet(type).stream())
                        .anyMatch(each -> each.getName().equals("jakarta.persistence.EntityManagerFactory"));
    }

    /** Whether the jdbc strategy's table exists. */
    enum TableState {
        PRESENT,
        MISSING,
        /** The database failed in some other way, which the claim reports if it lasts. */
        UNKNOWN;

        static TableState of(DataSource dataSource, String tableName) {
            try {
                new JdbcMarkStore(dataSource, tableName, false).read("default", "layout");
                return PRESENT;
            } catch (MissingTableException e) {
                return MISSING;
            } catch (SettingException | WorkerUnavailableException e) {
                return UNKNOWN;
            }
        }
    }
}
