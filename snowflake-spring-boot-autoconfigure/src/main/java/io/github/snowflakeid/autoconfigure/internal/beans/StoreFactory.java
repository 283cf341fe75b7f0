package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import java.util.Optional;

/**
 * Opens one kind of shared store. The factories are listed in {@code META-INF/spring.factories}, and are no beans: AOT
 * would freeze a choice made by a condition, and an application with no store should pay for none. Until {@link #open},
 * a factory loads no class of its library and leaves its settings unbound, so that another strategy ignores them.
 */
public interface StoreFactory {

    /** The value of {@code snowflake.strategy} that chooses it. */
    String name();

    /** The setting that chooses this store, as a report offers it, if the application has what the store needs. */
    default Optional<String> offer() {
        return Optional.empty();
    }

    /** Opens a new store. Only {@link Stores} calls this, and it closes the store. */
    MarkStore open();

    /** Closes what the factory opened for its stores, which have closed by now. */
    default void close() throws Exception {}
}
