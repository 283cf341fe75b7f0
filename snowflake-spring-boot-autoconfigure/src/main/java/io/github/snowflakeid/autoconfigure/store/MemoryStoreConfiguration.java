package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.internal.Messages;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Configuration;

/** The memory strategy, for tests. Each application context has a store of its own. */
@Configuration(proxyBeanMethods = false)
class MemoryStoreConfiguration extends StoreConfiguration {
    MemoryStoreConfiguration(ConfigurableListableBeanFactory beans) {
        super("memory", beans);
    }

    @Override
    public MarkStore open() {
        LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .warn(Messages.of(
                        "The strategy memory keeps nothing that outlives this application, so a restart or a second instance repeats numbers, and can repeat IDs.",
                        "Use it only in tests."));
        return new Memory();
    }

    private static final class Memory implements MarkStore {
        private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

        @Override
        public Map<String, String> readAll(String namespace) {
            return Map.copyOf(namespaces.getOrDefault(namespace, Map.of()));
        }

        @Override
        public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
            Map<String, String> entries = namespaces.computeIfAbsent(namespace, name -> new ConcurrentHashMap<>());
            return expected == null ? entries.putIfAbsent(key, value) == null : entries.replace(key, expected, value);
        }

        @Override
        public String description() {
            return "this application's memory";
        }
    }
}
