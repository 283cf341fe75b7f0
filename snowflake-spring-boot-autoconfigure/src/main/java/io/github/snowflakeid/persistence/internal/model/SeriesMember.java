package io.github.snowflakeid.persistence.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object's member that a series fills, with the value that it has now.
 *
 * @param name the member's name in its owner
 * @param place equal for the same member in two versions of an aggregate, or null if its row cannot be identified
 * @param isInRoot whether it is stored in the row of the entity at which the search began
 */
public record SeriesMember(
        KeyType type,
        Object owner,
        String name,
        @Nullable Object value,
        @Nullable List<Object> place,
        boolean isInRoot) {

    public boolean isSet() {
        return !KeyType.isUnset(value);
    }
}
