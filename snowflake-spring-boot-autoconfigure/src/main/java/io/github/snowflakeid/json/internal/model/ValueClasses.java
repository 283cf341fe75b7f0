package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.json.internal.model.TypedIds.TypedId;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ReflectionUtils;

/** The classes that stand for one {@code long}: Kotlin's value classes, and {@link TypedIds typed IDs}. */
public final class ValueClasses {
    private ValueClasses() {}

    public static boolean wrapsLong(Class<?> type) {
        return TypedIds.of(type) != null
                || (KotlinDetector.isInlineClass(type)
                        && ReflectionUtils.findMethod(type, "box-impl", long.class) != null);
    }

    /** The ID as an instance of the type, if that is a value class. */
    public static Object box(long id, Class<?> type) {
        TypedId typed = TypedIds.of(type);
        if (typed != null) {
            return typed.wrap(id);
        }
        return wrapsLong(type) ? call(ReflectionUtils.findMethod(type, "box-impl", long.class), null, id) : id;
    }

    public static long unbox(Object value) {
        TypedId typed = TypedIds.of(value.getClass());
        return typed != null
                ? typed.unwrap(value)
                : (Long) call(ReflectionUtils.findMethod(value.getClass(), "unbox-impl"), value);
    }

    /** The public form of the ID, or its decimal one if that is null. */
    public static String toText(Object id, @Nullable PublicIdProperty form) {
        return String.valueOf(form == null ? Long.valueOf(unbox(id)) : form.write(id));
    }

    public static Object fromText(String text, Class<?> type, @Nullable PublicIdProperty form) {
        return box(form == null ? Long.parseLong(text) : (long) Objects.requireNonNull(form.read(text, type)), type);
    }

    static Object call(@Nullable Method method, @Nullable Object target, Object... arguments) {
        ReflectionUtils.makeAccessible(Objects.requireNonNull(method));
        return Objects.requireNonNull(
                ReflectionUtils.invokeMethod(method, target, arguments),
                () -> method + " gave null in place of an ID.");
    }
}
