package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.PublicIdCipher;
import io.github.snowflakeid.json.PublicId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of one {@code @PublicId} property into texts and back. An {@link IllegalStateException} is the
 * application's fault, and an {@link IllegalArgumentException} from {@link #read} is the client's.
 */
public record PublicIdProperty(
        @Nullable PublicIds ids,
        String prefix,
        int depth,
        String name,
        @Nullable String badPrefix) {

    public static final PublicIdProperty WITHOUT_MODULE = new PublicIdProperty(null, "", 0, "", null);
    public static final String REFUSAL = "The value is not a valid ID.";

    public static final String WAY_OUT = "Declare that ID as a String, and convert it with the PublicIds bean.";

    /** Null if there is no annotation. */
    public static @Nullable PublicIdProperty of(PublicIds ids, @Nullable PublicId annotation, int depth, String name) {
        if (annotation == null) {
            return null;
        }
        try {
            return new PublicIdProperty(ids, PublicIdCipher.requirePrefix(annotation.value()), depth, name, null);
        } catch (IllegalArgumentException e) {
            return new PublicIdProperty(ids, annotation.value(), depth, name, e.getMessage());
        }
    }

    /** Null unless this is a value class with the annotation inside. */
    public static @Nullable PublicIdProperty inside(PublicIds ids, Class<?> type) {
        return of(ids, Declarations.inside(type, PublicId.class), 0, type.getName());
    }

    public boolean isUsable() {
        return ids != null;
    }

    public PublicIdProperty asMapKey() {
        return new PublicIdProperty(ids, prefix, LongTypes.NOT_LONGS, name, badPrefix);
    }

    /** Gives a text, null, or a list of these. */
    public @Nullable Object write(@Nullable Object value) {
        return write(usable(), value);
    }

    private @Nullable Object write(PublicIds ids, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof Long id) {
            return ids.encode(prefix, id);
        } else if (value instanceof Optional<?> optional) {
            return write(ids, optional.orElse(null));
        } else if (value instanceof long[] array) {
            return write(ids, Arrays.stream(array).boxed().toList());
        } else if (value instanceof Object[] array) {
            return write(ids, Arrays.asList(array));
        } else if (value instanceof Collection<?> values) {
            return values.stream().map(each -> write(ids, each)).toList();
        } else if (ValueClasses.wrapsLong(value.getClass())) {
            return write(ids, ValueClasses.unbox(value));
        }
        throw unsupported();
    }

    /** Takes plain JSON values, and gives a {@code Long}, null, or a list of these. */
    public @Nullable Object read(@Nullable Object json, Class<?> declared) {
        Object value = read(usable(), json, depth);
        // Jackson would turn the null into the ID 0.
        if (declared == long[].class
                && value instanceof List<?> list
                && list.stream().anyMatch(id -> id == null)) {
            throw new IllegalArgumentException(REFUSAL);
        }
        return value;
    }

    private @Nullable Object read(PublicIds ids, @Nullable Object json, int depth) {
        if (json == null) {
            return null;
        } else if (depth == 0 && json instanceof String text) {
            return ids.decode(prefix, text.strip());
        } else if (depth > 0 && json instanceof Object[] array) {
            return read(ids, Arrays.asList(array), depth);
        } else if (depth > 0 && json instanceof List<?> list) {
            return list.stream().map(each -> read(ids, each, depth - 1)).toList();
        }
        throw new IllegalArgumentException(REFUSAL);
    }

    /** Adds what was read to the property's present collection, if it has one. */
    @SuppressWarnings("unchecked")
    public static @Nullable Object merge(Object existing, @Nullable Object read) {
        if (existing instanceof Collection<?> target && read instanceof Collection<?> values) {
            ((Collection<Object>) target).addAll(values);
            return existing;
        }
        return read;
    }

    private PublicIds usable() {
        if (ids == null) {
            throw new IllegalStateException(
                    Messages.of(
                            "A @PublicId met a mapper that lacks the Snowflake module. Hibernate's JSON columns and Thymeleaf's inline JavaScript each have a mapper of their own.",
                            "In a JSON column, store a class with a plain long. Give a template what Spring Boot's mapper makes with convertValue(value, Object.class). To a mapper that you made, add the bean snowflakeJackson2Module or snowflakeJackson3Module. With MockMvc's standaloneSetup, apply MockMvcIds.with(publicIds)."));
        }
        if (depth == LongTypes.NOT_LONGS) {
            throw unsupported();
        }
        if (badPrefix != null) {
            throw new IllegalStateException("@PublicId on " + name + " is wrong. " + badPrefix);
        }
        return ids;
    }

    private IllegalStateException unsupported() {
        return new IllegalStateException(
                Messages.of(
                        "@PublicId does not suit the type or the use of " + name + ".",
                        "Put it on a long or Long, or on a collection, array or Optional of them, that is no map key. A typed ID needs it only on its type."));
    }
}
