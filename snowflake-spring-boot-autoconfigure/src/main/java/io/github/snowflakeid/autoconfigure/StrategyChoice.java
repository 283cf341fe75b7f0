package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.internal.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The strategy in use, and the name under which it is announced. */
record StrategyChoice(String name, WorkerIdStrategy strategy) {

    static final String STATIC = "static";
    static final String HOSTNAME = "hostname";
    static final String CUSTOM = "custom";

    static StrategyChoice make(
            SnowflakeProperties properties,
            @Nullable Integer ownWorkerId,
            Stores stores,
            ConfigurableListableBeanFactory beans) {
        String typed = properties.strategy();
        if (typed == null) {
            WorkerIdStrategy own = beans.getBeanProvider(WorkerIdStrategy.class).getIfAvailable();
            if (own != null) {
                return new StrategyChoice(CUSTOM, Stores.keepOpen(beans, WorkerIdStrategy.class, own));
            }
        }
        String name = typed == null
                ? implied(workerId(ownWorkerId, beans), stores)
                : stores.choose("strategy", typed, STATIC, HOSTNAME);
        return new StrategyChoice(
                name,
                switch (name) {
                    case STATIC -> fixed(workerId(ownWorkerId, beans));
                    case HOSTNAME -> beans.getBean(HostnameProperties.class).toStrategy(typed != null);
                    default -> stores.get(name);
                });
    }

    private static @Nullable Integer workerId(@Nullable Integer own, BeanFactory beans) {
        return own != null ? own : beans.getBean(StaticProperties.class).workerId();
    }

    private static String implied(@Nullable Integer workerId, Stores stores) {
        String name = workerId == null ? HOSTNAME : STATIC;
        String cause = workerId == null ? null : "snowflake.worker-id (" + workerId + ")";
        for (StoreFactory store : stores.factories()) {
            String key = store.impliedBy().orElse(null);
            if (key == null) {
                continue;
            }
            if (cause != null) {
                throw new SettingException(
                        cause + " and " + key + " are both set, and each implies a strategy.",
                        "Remove one, or set snowflake.strategy to " + name + " or " + store.name() + ".");
            }
            name = store.name();
            cause = key;
        }
        return name;
    }

    private static WorkerIdStrategy fixed(@Nullable Integer workerId) {
        if (workerId == null) {
            throw new SettingException(
                    "strategy",
                    STATIC,
                    "snowflake.worker-id is not set.",
                    "Give each host its own snowflake.worker-id.");
        }
        return WorkerIdStrategy.fixed(workerId);
    }
}
