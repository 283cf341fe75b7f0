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
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.TypeDescriptor;

/**
 * Turns the IDs of one property into texts and back. The texts are public IDs, or the digits of a typed ID that has
 * {@code @JsonStringId}. An {@link IllegalStateException} is the application's fault, and an
 * {@link IllegalArgumentException} from {@link #read} is the client's.
 *
 * @param depth as {@link LongTypes#depthOf} gives it
 * @param fault what is wrong with the declaration, which every use then reports
 */
public record IdForm(
        PublicIds ids,
        String prefix,
        int depth,
        String name,
        @Nullable String fault) {

    public static final String REFUSAL = "The value is not a valid ID.";

    public static final String WAY_OUT = "Declare that ID as a String, and convert it with the PublicIds bean.";

    private static final PublicIds DECIMAL = new PublicIds() {
        @Override
        public String encode(String prefix, long id) {
            return Long.toString(id);
        }

        @Override
        public long decode(String prefix, CharSequence text) {
            return Long.parseLong(text.toString());
        }
    };

    public static final IdForm DIGITS = new IdForm(DECIMAL, "", 0, "a typed ID", null);

    public static final IdForm WITHOUT_MODULE = DIGITS.failing(
            Messages.of(
                    "A @PublicId met a mapper that lacks the Snowflake module. Hibernate's JSON columns and Thymeleaf's inline JavaScript each have a mapper of their own.",
                    "In a JSON column, store a class with a plain long. Give a template what Spring Boot's mapper makes with convertValue(value, Object.class). To a mapper that you made, add the bean snowflakeJackson2Module or snowflakeJackson3Module. With MockMvc's standaloneSetup, apply MockMvcIds.with(publicIds)."));

    /** Null if there is no annotation. */
    public static @Nullable IdForm of(PublicIds ids, @Nullable PublicId annotation, int depth, String name) {
        if (annotation == null) {
            return null;
        }
        IdForm form = new IdForm(ids, annotation.value(), depth, name, null);
        try {
            PublicIdCipher.requirePrefix(annotation.value());
            return form;
        } catch (IllegalArgumentException e) {
            return form.failing("@PublicId on " + name + " is wrong. " + e.getMessage());
        }
    }

    /** Null unless this is a value class with the annotation inside. */
    public static @Nullable IdForm inside(PublicIds ids, Class<?> type) {
        return of(ids, Declarations.inside(type, PublicId.class), 0, type.getName());
    }

    /** Null unless the type is one ID, whose text can be the key of a map. */
    public static @Nullable IdForm ofMapKey(PublicIds ids, Class<?> type) {
        IdForm hidden = inside(ids, type);
        return hidden == null && ValueClasses.isTypedId(type) ? DIGITS : hidden;
    }

    /** The form outside JSON, where no serializer of a type helps. Null unless the annotation or the type declares an ID. */
    public static @Nullable IdForm outsideJson(
            PublicIds ids, @Nullable PublicId annotation, ResolvableType type, String name) {
        Class<?> leaf = LongTypes.leafOf(type);
        PublicId hidden = annotation != null ? annotation : Declarations.inside(leaf, PublicId.class);
        return hidden == null && ValueClasses.isTypedId(leaf)
                ? new IdForm(DECIMAL, "", LongTypes.depthOf(type), name, null)
                : of(ids, hidden, LongTypes.depthOf(type), name);
    }

    public static boolean isDeclared(TypeDescriptor place) {
        return Declarations.publicId(place) != null
                || ValueClasses.isTypedId(LongTypes.leafOf(place.getResolvableType()));
    }

    /** The same form in a use that it does not suit. */
    public IdForm misused() {
        return failing(unsuited());
    }

    private IdForm failing(String fault) {
        return new IdForm(ids, prefix, depth, name, fault);
    }

    /** Whether to read instances of a value class. A mapper without the module may run without Spring, and must not ask. */
    public boolean boxes(Class<?> type) {
        return fault == null && ValueClasses.wrapsLong(type);
    }

    /** Gives a text, null, or a list of these. */
    public @Nullable Object write(@Nullable Object value) {
        requireUsable();
        if (value == null) {
            return null;
        } else if (value instanceof Long id) {
            return ids.encode(prefix, id);
        } else if (value instanceof Optional<?> optional) {
            return write(optional.orElse(null));
        } else if (value instanceof long[] array) {
            return write(Arrays.stream(array).boxed().toList());
        } else if (value instanceof Object[] array) {
            return write(Arrays.asList(array));
        } else if (value instanceof Collection<?> values) {
            return values.stream().map(this::write).toList();
        } else if (ValueClasses.wrapsLong(value.getClass())) {
            return write(ValueClasses.unbox(value));
        }
        throw new IllegalStateException(unsuited());
    }

    /** Takes plain JSON values, and gives an ID, null, or a list of these. The type says whether an ID is a value class. */
    public @Nullable Object read(@Nullable Object json, Class<?> type) {
        requireUsable();
        return read(json, type, depth);
    }

    private @Nullable Object read(@Nullable Object json, Class<?> type, int depth) {
        // Jackson would turn a null in a long[] into the ID 0.
        if (json == null && (depth > 0 || type != long[].class)) {
            return null;
        } else if (depth == 0 && json instanceof String text) {
            return ValueClasses.box(ids.decode(prefix, text.strip()), type);
        } else if (depth > 0 && json instanceof Object[] array) {
            return read(Arrays.asList(array), type, depth);
        } else if (depth > 0 && json instanceof List<?> list) {
            return list.stream().map(each -> read(each, type, depth - 1)).toList();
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

    private void requireUsable() {
        if (fault != null || depth == LongTypes.NOT_LONGS) {
            throw new IllegalStateException(fault != null ? fault : unsuited());
        }
    }

    private String unsuited() {
        return Messages.of(
                "@PublicId does not suit the type or the use of " + name + ".",
                "Put it on a long or Long, or on a collection, array or Optional of them, that is no map key. A typed ID needs it only on its type.");
    }
}
