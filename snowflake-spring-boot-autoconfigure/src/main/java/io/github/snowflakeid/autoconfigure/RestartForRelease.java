package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.Messages;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Lets a generator release its worker ID through a client that Spring has stopped. Spring stops every {@link Lifecycle}
 * bean, such as Redis's connection factory, before the first {@code @PreDestroy} method runs, and those methods may
 * still need IDs. So the stopped beans that a store needs are started again while the generator closes,
 * and likewise while counters give back their unused numbers.
 */
final class RestartForRelease implements ApplicationListener<ContextClosedEvent>, DestructionAwareBeanPostProcessor {

    private final ConfigurableListableBeanFactory beans;
    private volatile List<Lifecycle> clients = List.of();

    RestartForRelease(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Notes the clients that run now, so that one which the application never started is not started later. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (!beans.equals(event.getApplicationContext().getAutowireCapableBeanFactory())) {
            return;
        }
        Set<String> inUse = CloseLast.withDependencies(beans, CloseLast.withCounters(beans, SnowflakeGenerator.class));
        String[] stores = inUse.stream()
                .filter(name -> name.equals(Stores.BEAN_NAME) || beans.getSingleton(name) instanceof MarkStore)
                .toArray(String[]::new);
        clients = CloseLast.withDependencies(beans, stores).stream()
                .map(beans::getSingleton)
                .filter(Lifecycle.class::isInstance)
                .map(Lifecycle.class::cast)
                .filter(Lifecycle::isRunning)
                .toList();
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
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
            LogFactory.getLog(SnowflakeAutoConfiguration.class)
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
}
