package io.github.snowflakeid.json.internal.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonValue;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A JSON property as it is declared, and what follows from that for either Jackson.
 *
 * @param annotations finds an annotation among those that Jackson has merged from the field, accessors and parameter
 * @param depth how many collections or arrays lie around the {@code long}, or {@link #NOT_LONGS}
 */
public record DeclaredProperty(
        Member member, Function<Class<? extends Annotation>, @Nullable Annotation> annotations, int depth) {

    public static final int NOT_LONGS = -1;

    /** The content of a type is the element of a collection or array, or what an {@code Optional} holds. */
    public static <T> int depthOf(T type, Function<T, Class<?>> rawClass, Function<T, @Nullable T> content) {
        int depth = 0;
        T inner = type;
        // A collection can be its own element, so the search has a limit.
        for (int step = 0; inner != null && step < 16; step++) {
            Class<?> raw = rawClass.apply(inner);
            if (raw == long.class || raw == Long.class) {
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

    public @Nullable PublicIdProperty publicId(PublicIds ids) {
        PublicId annotation = find(PublicId.class);
        return annotation == null ? null : PublicIdProperty.of(ids, annotation.value(), depth, toString());
    }

    /** Whether to write strings, given that the property has no serializer of its own. */
    public boolean isString(StringIdSwitch strings) {
        if (annotations.apply(JsonFormat.class) != null) {
            return false;
        }
        return find(JsonStringId.class) != null
                || (depth != NOT_LONGS
                        && find(JsonValue.class) == null
                        && strings.covers(name(), find(SnowflakeId.class) != null));
    }

    /** Kotlin names the getter of a value class like {@code getId-a1b2c3}, which Jackson alone does not link to its field. */
    private <A extends Annotation> @Nullable A find(Class<A> type) {
        A found = type.cast(annotations.apply(type));
        if (found != null || !member.getName().contains("-")) {
            return found;
        }
        Field field = ReflectionUtils.findField(member.getDeclaringClass(), name());
        return field == null ? null : AnnotatedElementUtils.findMergedAnnotation(field, type);
    }

    private String name() {
        String name = member.getName().replaceFirst("-.*", "");
        boolean getter = member instanceof Method && name.matches("get\\P{Ll}.*");
        return getter ? StringUtils.uncapitalizeAsProperty(name.substring(3)) : name;
    }

    @Override
    public String toString() {
        return member.getDeclaringClass().getName()
                + (member instanceof Field || member instanceof Method ? "." + name() : "'s constructor");
    }
}
