package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.IdGenerator;
import java.util.function.Supplier;

/** Finds what fills an annotated member, so that no adapter looks a generator up itself. */
public interface KeySources {

    /** Each value is a {@code Long} or a {@code String}, and taking one may wait. The generator may be found late. */
    Supplier<Object> of(KeyType key);

    /** Like {@link #of}, for an entity that belongs to a tenant. A series that tenants would share by accident is refused. */
    default Supplier<Object> ofTenants(KeyType key) {
        return of(key);
    }

    /** Whether a series fills the member. Ask when an entity is saved, since the beans may not be known before. */
    default boolean isSeries(KeyType key) {
        return false;
    }

    /** Whether the application has any series. One that has none is spared the search for their members. */
    default boolean hasSeries() {
        return false;
    }

    /** One generator with no name, for use outside a Spring context. */
    static KeySources only(IdGenerator generator) {
        return key -> {
            if (!key.generator().isEmpty()) {
                throw key.misuse(
                        "names a generator, but its factory was given only one with no name",
                        "Remove the name, or let Spring build the factory.");
            }
            return key.from(generator);
        };
    }
}
