package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.internal.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The strategy in use, and the name under which it is announced.
 *
 * @param byDefault whether the application chose none
 * @param database the database that the library chose, if it did
 */
record StrategyChoice(
        String name,
        WorkerIdStrategy strategy,
        boolean byDefault,
        @Nullable DatabaseFactory database) {

    static final String STATIC = "static";
    static final String HOSTNAME = "hostname";
    static final String LOCAL = "local";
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
                Stores.keepOpen(beans, WorkerIdStrategy.class, own);
                return new StrategyChoice(
                        CUSTOM, own instanceof MarkStore store ? stores.own(store) : own, false, null);
            }
        }
        String name = typed == null
                ? implied(workerId(ownWorkerId, beans), stores)
                : stores.choose("strategy", typed, STATIC, HOSTNAME, LOCAL);
        if (name == null) {
            return byDefault(stores, beans);
        }
        return new StrategyChoice(
                name,
                switch (name) {
                    case STATIC -> fixed(workerId(ownWorkerId, beans));
                    case HOSTNAME -> beans.getBean(HostnameProperties.class).hash();
                    case LOCAL -> beans.getBean(HostnameProperties.class).local();
                    default -> stores.get(name);
                },
                false,
                null);
    }

    private static StrategyChoice byDefault(Stores stores, ConfigurableListableBeanFactory beans) {
        DefaultStrategy fallback = new DefaultStrategy(stores, beans);
        DatabaseFactory database = fallback.database();
        return database == null
                ? new StrategyChoice(
                        LOCAL, beans.getBean(HostnameProperties.class).local(), true, null)
                : new StrategyChoice(
                        database.name(), fallback.explaining(database, () -> stores.unasked(database)), true, database);
    }

    private static @Nullable Integer workerId(@Nullable Integer own, BeanFactory beans) {
        return own != null ? own : beans.getBean(StaticProperties.class).workerId();
    }

    private static @Nullable String implied(@Nullable Integer workerId, Stores stores) {
        String name = workerId == null ? null : STATIC;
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
