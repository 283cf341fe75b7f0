package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The strategy's store as counters see it, in an application that also has a database. A counter follows the strategy,
 * so a new setting such as etcd's endpoints moves it to a store that has never seen it. This refuses to begin a counter
 * again that one of the databases has.
 *
 * @param databases the stores in the application's databases, by the names of their strategies
 */
record MovedCounterGuard(MarkStore store, Map<String, MarkStore> databases) implements MarkStore {

    @Override
    public Map<String, String> readAll(String namespace) {
        return store.readAll(namespace);
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        return store.read(namespace, key);
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        if (expected == null
                && namespace.startsWith("counter.")
                && store.readAll(namespace).isEmpty()) {
            databases.forEach((strategy, database) -> refuseIfIn(strategy, database, namespace));
        }
        return store.compareAndSet(namespace, key, expected, value);
    }

    @Override
    public String description() {
        return store.description();
    }

    private void refuseIfIn(String strategy, MarkStore database, String namespace) {
        // The store may be that very database under another name, and another instance may have just begun the counter.
        if (has(database, namespace) && store.readAll(namespace).isEmpty()) {
            String name = namespace.substring(namespace.indexOf('.') + 1, namespace.lastIndexOf('.'));
            throw new SettingException(
                    "The counter " + Messages.quote(name) + " has run in " + database.description()
                            + ", and would begin again in " + store.description() + ".",
                    "To leave it there, set snowflake.counters." + name + ".store=" + strategy
                            + ". To move it, stop all instances, raise its start above every number in use, and name"
                            + " the new store in that setting. A counter that is built in code takes both from its builder.");
        }
    }

    /** A database that is down may have the counter. One that has no such table, or none for us, has not. */
    private static boolean has(MarkStore database, String namespace) {
        try {
            return !database.readAll(namespace).isEmpty();
        } catch (WorkerUnavailableException down) {
            throw down;
        } catch (RuntimeException unusable) {
            return false;
        }
    }
}
