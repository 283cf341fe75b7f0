package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Messages;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Keeps generators and counters serving until the application's last {@code @PreDestroy} method has run, and then lets
 * them give back what they hold.
 *
 * <p>They close after every bean that they do not need. A bean that saves an entity in {@code @PreDestroy} uses one
 * without declaring so, and declaring it at start-up could be circular.
 *
 * <p>By then Spring has stopped every {@link Lifecycle} bean, such as Redis's connection factory. So the stopped beans
 * that a store needs are started again while a generator releases its worker ID, and while counters give back their
 * unused numbers.
 */
public final class ShutdownOrder implements ApplicationListener<ContextClosedEvent>, DestructionAwareBeanPostProcessor {

    private final ConfigurableListableBeanFactory beans;
    private volatile List<Lifecycle> clients = List.of();

    public ShutdownOrder(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's event arrives here too.
        if (beans.equals(event.getApplicationContext().getAutowireCapableBeanFactory())) {
            closeIssuersLast();
            noteRunningClients();
        }
    }

    /** Beans are destroyed as soon as the event is published. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    private void closeIssuersLast() {
        String[] issuers = withCounters(IdGenerator.class);
        Set<String> needed = withDependencies(issuers);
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

    /** A client that the application never started must not be started later. */
    private void noteRunningClients() {
        Set<String> inUse = withDependencies(withCounters(SnowflakeGenerator.class));
        String[] stores = inUse.stream()
                .filter(name -> name.equals(Stores.BEAN_NAME) || beans.getSingleton(name) instanceof MarkStore)
                .toArray(String[]::new);
        clients = withDependencies(stores).stream()
                .map(beans::getSingleton)
                .filter(Lifecycle.class::isInstance)
                .map(Lifecycle.class::cast)
                .filter(Lifecycle::isRunning)
                .toList();
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof SnowflakeGenerator || bean instanceof IdCounters;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        List<Lifecycle> stopped =
                clients.stream().filter(client -> !client.isRunning()).toList();
        if (stopped.isEmpty()
                || (bean instanceof IdCounters counters && counters.status().isEmpty())) {
            return;
        }
        Runnable close = bean instanceof IdCounters counters ? counters::close : ((SnowflakeGenerator) bean)::close;
        try {
            closeWhileRunning(close, stopped);
        } catch (RuntimeException e) {
            LogFactory.getLog(ShutdownOrder.class)
                    .warn("The store's client could not be started and stopped again, so the worker ID may rest until"
                            + " its reservation ends, and counters may skip numbers: " + Messages.causes(e));
            close.run();
        }
    }

    private static void closeWhileRunning(Runnable close, List<Lifecycle> stopped) {
        if (stopped.isEmpty()) {
            close.run();
            return;
        }
        stopped.get(0).start();
        try {
            closeWhileRunning(close, stopped.subList(1, stopped.size()));
        } finally {
            stopped.get(0).stop();
        }
    }

    /** The names of the beans of a type of generator, and of those that own counters. */
    private String[] withCounters(Class<? extends IdGenerator> generators) {
        return Stream.of(generators, IdCounters.class)
                .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, false, false)))
                .toArray(String[]::new);
    }

    /** The named beans and all that they need, each after its own dependencies. */
    private Set<String> withDependencies(String... names) {
        Set<String> ordered = new LinkedHashSet<>();
        collect(names, new HashSet<>(), ordered);
        return ordered;
    }

    private void collect(String[] names, Set<String> seen, Set<String> ordered) {
        for (String name : names) {
            if (seen.add(name)) {
                collect(beans.getDependenciesForBean(name), seen, ordered);
                ordered.add(name);
            }
        }
    }
}
