package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.autoconfigure.internal.beans.DatabaseFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.SettingException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.core.env.Environment;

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
                ? implied(workerId(ownWorkerId, beans), beans)
                : stores.choose("strategy", typed, STATIC, HOSTNAME, LOCAL);
        if (name == null) {
            return byDefault(stores, beans);
        }
        return new StrategyChoice(
                name,
                switch (name) {
                    case STATIC -> fixed(workerId(ownWorkerId, beans));
                    case HOSTNAME ->
                        TypedValues.of(beans, HostnameProperties.class).hash();
                    case LOCAL ->
                        TypedValues.of(beans, HostnameProperties.class).local();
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
                        LOCAL, TypedValues.of(beans, HostnameProperties.class).local(), true, null)
                : new StrategyChoice(
                        database.name(), fallback.explaining(database, () -> stores.unasked(database)), true, database);
    }

    private static @Nullable Integer workerId(@Nullable Integer own, BeanFactory beans) {
        return own != null ? own : TypedValues.of(beans, StaticProperties.class).workerId();
    }

    private static @Nullable String implied(@Nullable Integer workerId, BeanFactory beans) {
        List<String> endpoints = TypedValues.bind(
                beans.getBean(Environment.class), "etcd.endpoints", Bindable.listOf(String.class), List.of());
        if (endpoints.isEmpty()
                && beans.getBeanProvider(EtcdConnectionDetails.class).getIfAvailable() == null) {
            return workerId == null ? null : STATIC;
        }
        if (workerId != null) {
            throw new SettingException(
                    "snowflake.worker-id (" + workerId
                            + ") and snowflake.etcd.endpoints are both set, and each implies a strategy.",
                    "Remove one, or set snowflake.strategy to static or etcd.");
        }
        return "etcd";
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
