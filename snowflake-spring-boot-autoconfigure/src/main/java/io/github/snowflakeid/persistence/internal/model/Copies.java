package io.github.snowflakeid.persistence.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ReflectionUtils;

/**
 * Changes final fields by making a copy, so that an immutable object never changes under those who hold it.
 *
 * <p>Spring Data's {@code PersistentPropertyAccessor} cannot do this job. Its copy loses every property that the
 * constructor does not take, and it refuses a final field that the constructor does not take.
 */
final class Copies {

    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

    private Copies() {}

    static Object with(Object original, Map<Attribute, Object> changes) {
        if (original.getClass().isRecord()) {
            return ofRecord(original, changes);
        }
        Object constructed = construct(original, changes);
        Object copy = constructed != null ? constructed : OBJENESIS.newInstance(original.getClass());
        ReflectionUtils.doWithFields(
                original.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(copy, field.get(original));
                },
                field -> !Modifier.isStatic(field.getModifiers()) && !(constructed != null && isDerived(field)));
        changes.forEach((attribute, value) -> attribute.set(copy, value));
        return copy;
    }

    /** Calls a constructor that takes the changed fields and only fields, if there is one. */
    private static @Nullable Object construct(Object original, Map<Attribute, Object> changes) {
        Class<?> type = original.getClass();
        List<String> changed = changes.keySet().stream().map(Attribute::name).toList();
        return Arrays.stream(type.getDeclaredConstructors())
                .filter(constructor -> namesOf(constructor).containsAll(changed))
                .filter(constructor -> Arrays.stream(constructor.getParameters())
                        .allMatch(parameter ->
                                ReflectionUtils.findField(type, parameter.getName(), parameter.getType()) != null))
                .max(Comparator.comparingInt(Constructor::getParameterCount))
                .<Object>map(constructor -> BeanUtils.instantiateClass(
                        constructor,
                        namesOf(constructor).stream()
                                .map(name -> valueOf(name, original, changes))
                                .toArray()))
                .orElse(null);
    }

    private static List<String> namesOf(Constructor<?> constructor) {
        return Arrays.stream(constructor.getParameters())
                .map(Parameter::getName)
                .toList();
    }

    /** A final field that is not stored keeps what the constructor computed, since that may depend on the key. */
    private static boolean isDerived(Field field) {
        return Modifier.isFinal(field.getModifiers())
                && (Modifier.isTransient(field.getModifiers())
                        || MergedAnnotations.from(field).isPresent("org.springframework.data.annotation.Transient"));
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
