package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.SettingException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Opens one kind of shared store. Every factory is a bean, even where its library is missing, and one is chosen when a
 * generator is created: AOT would freeze a choice made by a condition. Until {@link #open}, a factory loads no class of
 * its library and leaves its {@code @Lazy} properties unbound, so that another strategy ignores them.
 */
public interface StoreFactory {

    /** The value of {@code snowflake.strategy} that chooses it. */
    String name();

    /** The key that is set and that chooses this store when {@code snowflake.strategy} is not, if there is one. */
    default Optional<String> impliedBy() {
        return Optional.empty();
    }

    /** Opens a new store. Only {@link Stores} calls this, and it closes the store. */
    MarkStore open();

    /** The error for an application in which this strategy cannot work. */
    default SettingException refusal(String problem, String fix) {
        return new SettingException("strategy", name(), problem, fix);
    }

    /** The error for an application with several beans that this strategy could use. */
    default SettingException ambiguity(Class<?> type, String[] beanNames, String fix) {
        return refusal(
                "it cannot choose among the " + type.getSimpleName() + " beans " + Arrays.toString(beanNames) + ".",
                fix);
    }

    /** Refuses this strategy unless the class is present. */
    default void requireLibrary(String artifact, String className, @Nullable ClassLoader loader) {
        if (!ClassUtils.isPresent(className, loader)) {
            throw refusal(
                    artifact + " is not on the class path.",
                    "Add " + artifact + " (or stop excluding it), or choose another strategy.");
        }
    }
}
