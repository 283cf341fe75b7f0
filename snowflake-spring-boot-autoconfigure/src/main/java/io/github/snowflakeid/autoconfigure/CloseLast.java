package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Closes the generator after every bean that it does not itself need. A bean that saves an entity in
 * {@code @PreDestroy} uses the generator without declaring so, and declaring it at start-up could be circular.
 */
final class CloseLast implements ApplicationListener<ContextClosedEvent> {

    private final ConfigurableListableBeanFactory beans;

    CloseLast(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's event arrives here too.
        if (!beans.equals(event.getApplicationContext().getAutowireCapableBeanFactory())) {
            return;
        }
        String[] generators = beans.getBeanNamesForType(IdGenerator.class, false, false);
        Set<String> needed = withDependencies(beans, generators);
        String[] created = beans.getSingletonNames();
        // Newest first, the order in which they would be destroyed anyway.
        for (int i = created.length - 1; i >= 0; i--) {
            if (!needed.contains(created[i])) {
                for (String generator : generators) {
                    beans.registerDependentBean(generator, created[i]);
                }
            }
        }
    }

    /** Beans are destroyed as soon as the event is published. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** The named beans and all that they need, each after its own dependencies. */
    static Set<String> withDependencies(ConfigurableListableBeanFactory beans, String... names) {
        Set<String> ordered = new LinkedHashSet<>();
        collect(beans, names, new HashSet<>(), ordered);
        return ordered;
    }

    private static void collect(
            ConfigurableListableBeanFactory beans, String[] names, Set<String> seen, Set<String> ordered) {
        for (String name : names) {
            if (seen.add(name)) {
                collect(beans, beans.getDependenciesForBean(name), seen, ordered);
                ordered.add(name);
            }
        }
    }
}
