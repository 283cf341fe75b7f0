package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import java.util.Optional;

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

    /** The setting that chooses this store, as a report offers it, if the application has what the store needs. */
    default Optional<String> offer() {
        return Optional.empty();
    }

    /** Opens a new store. Only {@link Stores} calls this, and it closes the store. */
    MarkStore open();
}
