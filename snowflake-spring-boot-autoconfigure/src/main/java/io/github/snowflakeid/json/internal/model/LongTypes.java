package io.github.snowflakeid.json.internal.model;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The types that hold IDs: a {@code long} or a value class around one, inside any collections, arrays and optionals. */
public final class LongTypes {
    public static final int NOT_LONGS = -1;

    /** A collection can be its own element, so a search has a limit. */
    private static final int MAX_NESTING = 16;

    private LongTypes() {}

    /** How many collections or arrays lie around the {@code long}, or {@link #NOT_LONGS}. */
    public static int depthOf(ResolvableType type) {
        return depthOf(
                type,
                each -> !ValueClasses.isTypedId(each.toClass()) ? each.toClass() : long.class,
                LongTypes::contentOf);
    }

    /**
     * The content of a type is the element of a collection or array, or what an {@code Optional} holds. A typed ID does
     * not count here, since Jackson leaves it to the serializer of its type.
     */
    public static <T> int depthOf(T type, Function<T, Class<?>> rawClass, Function<T, @Nullable T> content) {
        int depth = 0;
        T inner = type;
        for (int step = 0; inner != null && step < MAX_NESTING; step++) {
            Class<?> raw = rawClass.apply(inner);
            if (raw == long.class || raw == Long.class || (!raw.isRecord() && ValueClasses.wrapsLong(raw))) {
                return depth;
            }
            if (raw.isArray() || Collection.class.isAssignableFrom(raw)) {
                depth++;
            } else if (raw != Optional.class) {
                break;
            }
            inner = content.apply(inner);
        }
        return NOT_LONGS;
    }

    public static boolean isOneOrMany(ResolvableType type) {
        int depth = depthOf(type);
        return depth == 0 || depth == 1;
    }

    /** The class inside all collections, arrays and optionals. */
    public static Class<?> leafOf(ResolvableType type) {
        ResolvableType inner = type;
        for (int step = 0; step < MAX_NESTING && contentOf(inner).resolve() != null; step++) {
            inner = contentOf(inner);
        }
        return inner.toClass();
    }

    private static ResolvableType contentOf(ResolvableType type) {
        return type.isArray()
                ? type.getComponentType()
                : type.as(type.toClass() == Optional.class ? Optional.class : Collection.class)
                        .getGeneric();
    }

    /** What is left inside any nesting of these wrappers. */
    public static ResolvableType unwrap(ResolvableType type, List<Class<?>> wrappers) {
        return wrappers.stream()
                .filter(wrapper -> wrapper.isAssignableFrom(type.toClass()))
                .findFirst()
                .map(wrapper -> unwrap(type.as(wrapper).getGeneric(), wrappers))
                .orElse(type);
    }
}
