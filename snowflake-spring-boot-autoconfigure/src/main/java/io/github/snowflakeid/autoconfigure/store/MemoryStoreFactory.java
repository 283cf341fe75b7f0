package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.internal.beans.MemoryStore;
import io.github.snowflakeid.internal.Messages;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The memory strategy, for tests. Each application context has a store of its own. */
final class MemoryStoreFactory extends AbstractStoreFactory {
    MemoryStoreFactory(ConfigurableListableBeanFactory beans) {
        super("memory", beans);
    }

    @Override
    public MarkStore open() {
        LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .warn(Messages.of(
                        "The strategy memory keeps nothing that outlives this application, so a restart or a second instance repeats numbers, and can repeat IDs.",
                        "Use it only in tests."));
        return new MemoryStore();
    }
}
