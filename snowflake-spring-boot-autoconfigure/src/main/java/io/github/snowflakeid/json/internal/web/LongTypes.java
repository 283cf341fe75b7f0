package io.github.snowflakeid.json.internal.web;

import java.util.Collection;
import java.util.List;
import org.springframework.core.ResolvableType;

/** The types in which a controller takes and returns IDs. */
final class LongTypes {

    private LongTypes() {}

    static boolean isOne(ResolvableType type) {
        return type.toClass() == long.class || type.toClass() == Long.class;
    }

    static boolean isOneOrMany(ResolvableType type) {
        return isOne(type)
                || isOne(type.getComponentType())
                || isOne(type.as(Collection.class).getGeneric());
    }

    /** What is left inside any nesting of these wrappers. */
    static ResolvableType unwrap(ResolvableType type, List<Class<?>> wrappers) {
        return wrappers.stream()
                .filter(wrapper -> wrapper.isAssignableFrom(type.toClass()))
                .findFirst()
                .map(wrapper -> unwrap(type.as(wrapper).getGeneric(), wrappers))
                .orElse(type);
    }
}
