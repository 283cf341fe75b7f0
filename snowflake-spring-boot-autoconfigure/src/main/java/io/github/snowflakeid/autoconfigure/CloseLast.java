package io.github.snowflakeid.autoconfigure;

import java.util.HashSet;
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
        Set<String> needed = new HashSet<>();
        collect(SnowflakeAutoConfiguration.GENERATOR, needed);
        String[] created = beans.getSingletonNames();
        // Newest first, the order in which they would be destroyed anyway.
        for (int i = created.length - 1; i >= 0; i--) {
            if (!needed.contains(created[i])) {
                beans.registerDependentBean(SnowflakeAutoConfiguration.GENERATOR, created[i]);
            }
        }
    }

    private void collect(String name, Set<String> needed) {
        if (needed.add(name)) {
            for (String dependency : beans.getDependenciesForBean(name)) {
                collect(dependency, needed);
            }
        }
    }
}
