package io.github.snowflakeid.persistence.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ReflectionUtils;

/** Changes final fields by making a copy, so that an immutable object never changes under those who hold it. */
final class Copies {

    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

    private Copies() {}

    static Object with(Object original, Map<Attribute, Object> changes) {
        if (original.getClass().isRecord()) {
            return ofRecord(original, changes);
        }
        // No constructor is called, because none need take every field.
        Object copy = OBJENESIS.newInstance(original.getClass());
        ReflectionUtils.doWithFields(
                original.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(copy, field.get(original));
                },
                field -> !Modifier.isStatic(field.getModifiers()));
        changes.forEach((attribute, value) -> attribute.set(copy, value));
        return copy;
    }

    private static Object ofRecord(Object original, Map<Attribute, Object> changes) {
        RecordComponent[] components = original.getClass().getRecordComponents();
        Class<?>[] types =
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        Object[] values = Arrays.stream(components)
                .map(component -> valueOf(component.getName(), original, changes))
                .toArray();
        try {
            return BeanUtils.instantiateClass(original.getClass().getDeclaredConstructor(types), values);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(original.getClass() + " has no canonical constructor.", e);
        }
    }

    private static @Nullable Object valueOf(String name, Object original, Map<Attribute, Object> changes) {
        for (Map.Entry<Attribute, Object> change : changes.entrySet()) {
            if (change.getKey().name().equals(name)) {
                return change.getValue();
            }
        }
        Field field = Objects.requireNonNull(ReflectionUtils.findField(original.getClass(), name));
        ReflectionUtils.makeAccessible(field);
        return ReflectionUtils.getField(field, original);
    }
}
