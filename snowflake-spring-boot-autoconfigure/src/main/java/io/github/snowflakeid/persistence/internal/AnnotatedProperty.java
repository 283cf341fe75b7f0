package io.github.snowflakeid.persistence.internal;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Relates MyBatis's property paths, such as {@code key.id}, to {@link SnowflakeId}. */
final class AnnotatedProperty {

    private AnnotatedProperty() {}

    static boolean isAt(Class<?> type, String path) {
        String[] steps = path.split("\\.", 2);
        Field field = ReflectionUtils.findField(type, steps[0]);
        if (steps.length == 2) {
            return field != null && isAt(field.getType(), steps[1]);
        }
        Method getter = ReflectionUtils.findMethod(type, "get" + StringUtils.capitalize(path));
        return (field != null && field.isAnnotationPresent(SnowflakeId.class))
                || (getter != null && getter.isAnnotationPresent(SnowflakeId.class));
    }
}
