package io.github.snowflakeid.autoconfigure.internal.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Runs the application's database initialisers, such as Flyway, ahead of a user of our tables. Declaring that order on
 * the generator would impose it on every strategy, and make a cycle wherever an initialiser needs the generator.
 */
final class Initializers {

    private final ConfigurableListableBeanFactory beans;

    Initializers(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /**
     * Runs the initialisers, and returns false if one could not run because it is waiting for the caller. Deferred
     * initialisers wait for JPA, whose listeners may need the generator, so they run only if the table needs them.
     */
    boolean run(BooleanSupplier tableIsAssured) {
        boolean all = true;
        List<String> deferred = new ArrayList<>();
        for (String initializer : dependsOn(MigrationsMarker.NAME)) {
            if (reaches(initializer, beans::isCurrentlyInCreation)) {
                all = false;
            } else if (reaches(initializer, this::isJpa)) {
                deferred.add(initializer);
            } else {
                all &= create(initializer);
            }
        }
        if (!deferred.isEmpty() && !tableIsAssured.getAsBoolean()) {
            for (String initializer : deferred) {
                all &= create(initializer);
            }
        }
        return all;
    }

    /** Spring discards the beans of a cycle, and creates them again when their turn comes. */
    private boolean create(String initializer) {
        try {
            beans.getBean(initializer);
            return true;
        } catch (BeanCreationException e) {
            if (e.getMostSpecificCause() instanceof BeanCurrentlyInCreationException cycle
                    && cycle.getBeanName() != null
                    && beans.isCurrentlyInCreation(cycle.getBeanName())) {
                return false;
            }
            throw e;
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
}
