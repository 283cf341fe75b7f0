package io.github.snowflakeid.json.internal.model;

import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ReflectionUtils;

/** Kotlin's value classes around a {@code long}. */
public final class ValueClasses {
    private ValueClasses() {}

    public static boolean wrapsLong(Class<?> type) {
        return KotlinDetector.isInlineClass(type) && ReflectionUtils.findMethod(type, "box-impl", long.class) != null;
    }

    /** The ID as an instance of the type, if that is a value class. */
    public static Object box(long id, Class<?> type) {
        return wrapsLong(type) ? call(ReflectionUtils.findMethod(type, "box-impl", long.class), null, id) : id;
    }

    static Object unbox(Object value) {
        return call(ReflectionUtils.findMethod(value.getClass(), "unbox-impl"), value);
    }

    private static Object call(@Nullable Method method, @Nullable Object target, Object... arguments) {
        ReflectionUtils.makeAccessible(Objects.requireNonNull(method));
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(method, target, arguments));
    }
}
