package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.counter.IdCounters;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Closes generators and counters after every bean that they do not need. A bean that saves an entity in
 * {@code @PreDestroy} uses one without declaring so, and declaring it at start-up could be circular.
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
        String[] issuers = withCounters(beans, IdGenerator.class);
        Set<String> needed = withDependencies(beans, issuers);
        String[] created = beans.getSingletonNames();
        // Newest first, the order in which they would be destroyed anyway.
        for (int i = created.length - 1; i >= 0; i--) {
            if (!needed.contains(created[i])) {
                for (String issuer : issuers) {
                    beans.registerDependentBean(issuer, created[i]);
                }
            }
        }
    }

    /** Beans are destroyed as soon as the event is published. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** The names of the beans of a type of generator, and of those that own counters. */
    static String[] withCounters(ConfigurableListableBeanFactory beans, Class<? extends IdGenerator> generators) {
        return Stream.of(generators, IdCounters.class)
                .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, false, false)))
                .toArray(String[]::new);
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
