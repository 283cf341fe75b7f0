package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.beans.BeanNames;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.internal.SettingException;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** What the factories of the stores share: finding a client among the application's beans, or saying why not. */
abstract class AbstractStoreFactory implements StoreFactory {

    final ConfigurableListableBeanFactory beans;
    private final String name;

    AbstractStoreFactory(String name, ConfigurableListableBeanFactory beans) {
        this.name = name;
        this.beans = beans;
    }

    @Override
    public final String name() {
        return name;
    }

    final boolean has(String className) {
        return ClassUtils.isPresent(className, beans.getBeanClassLoader());
    }

    /** The offer of this store, if the application has a bean of the type that it needs. */
    final Optional<String> offerWith(String clientType, String remark) {
        return BeanNames.of(beans, clientType).isEmpty()
                ? Optional.empty()
                : Optional.of("snowflake.strategy=" + name + remark);
    }

    final void requireLibrary(String artifact, String className) {
        if (!has(className)) {
            throw refusal(
                    artifact + " is not on the class path.",
                    "Add " + artifact + " (or stop excluding it), or choose another strategy.");
        }
    }

    /** The only or primary bean of a type, or nothing if there is none. It refuses to choose among several. */
    final <T> Optional<T> uniqueBean(Class<T> type, String fixForSeveral) {
        return uniqueBean(type, beans.getBeanProvider(type), fixForSeveral);
    }

    final <T> Optional<T> uniqueBean(Class<T> type, ObjectProvider<T> candidates, String fixForSeveral) {
        T found = candidates.getIfUnique();
        String[] names = beans.getBeanNamesForType(type);
        if (found == null && names.length > 0) {
            throw refusal(
                    "it cannot choose among the " + type.getSimpleName() + " beans " + Arrays.toString(names) + ".",
                    fixForSeveral);
        }
        return Optional.ofNullable(found);
    }

    /** The error for an application in which this strategy cannot work. */
    final SettingException refusal(String problem, String fix) {
        return new SettingException("The " + name + " store cannot start: " + problem, fix);
    }
}
