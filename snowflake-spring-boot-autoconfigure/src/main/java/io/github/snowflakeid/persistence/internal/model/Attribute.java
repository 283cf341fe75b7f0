package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A field with its accessors, any of which may bear the annotations, or a getter and a setter with no field. */
final class Attribute {

    private final String name;
    private final List<AnnotatedElement> elements = new ArrayList<>();
    private final @Nullable Field field;
    private @Nullable Method getter;
    private @Nullable Method setter;

    private Attribute(String name, @Nullable Field field) {
        this.name = name;
        this.field = field;
        if (field != null) {
            elements.add(field);
        }
    }

    /** The class's own attributes come before those that it inherits. */
    static List<Attribute> allOf(Class<?> entity) {
        Set<Class<?>> types = new LinkedHashSet<>();
        addWithSupertypes(entity, types);
        List<Attribute> all = new ArrayList<>();
        for (Class<?> type : types) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) {
                    refuseIfAnnotated(field, type.getName() + "." + field.getName());
                } else if (!field.isSynthetic()) {
                    all.add(new Attribute(field.getName(), field));
                }
            }
        }
        for (Class<?> type : types) {
            Arrays.stream(type.getDeclaredMethods())
                    .filter(method -> !method.isSynthetic())
                    .forEach(method -> attach(method, all));
        }
        return all;
    }

    private static void addWithSupertypes(@Nullable Class<?> type, Set<Class<?>> types) {
        if (type != null && !EntityTypes.isOpaque(type) && types.add(type)) {
            addWithSupertypes(type.getSuperclass(), types);
            Arrays.stream(type.getInterfaces()).forEach(parent -> addWithSupertypes(parent, types));
        }
    }

    private static void attach(Method method, List<Attribute> all) {
        boolean gets = method.getParameterCount() == 0 && method.getReturnType() != void.class;
        boolean sets = method.getParameterCount() == 1 && method.getName().startsWith("set");
        if (Modifier.isStatic(method.getModifiers()) || !(gets || sets)) {
            refuseIfAnnotated(method, method.getDeclaringClass().getName() + "." + method.getName());
            return;
        }
        String name = StringUtils.uncapitalize(method.getName().replaceFirst("^[gs]et(?=\\p{Lu})", ""));
        Attribute owner = all.stream()
                .filter(known -> StringUtils.uncapitalize(known.name).equals(name))
                .findFirst()
                .orElse(null);
        if (owner == null) {
            owner = new Attribute(name, null);
            all.add(owner);
        }
        owner.elements.add(method);
        if (gets && owner.getter == null) {
            owner.getter = method;
        } else if (sets && owner.setter == null) {
            owner.setter = method;
        }
    }

    private static void refuseIfAnnotated(AnnotatedElement element, String member) {
        if (element.isAnnotationPresent(SnowflakeId.class)) {
            throw KeyType.misuse(member, "is not on a property", "Put it on an instance field or its getter.");
        }
    }

    String name() {
        return name;
    }

    @Nullable
    Field field() {
        return field;
    }

    @Nullable
    SnowflakeId annotation() {
        return elements.stream()
                .map(element -> element.getAnnotation(SnowflakeId.class))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Annotations are named, since their libraries may be absent. Meta-annotations count. */
    boolean hasAny(List<String> annotations) {
        return elements.stream()
                .map(MergedAnnotations::from)
                .anyMatch(present -> annotations.stream().anyMatch(present::isPresent));
    }

    ResolvableType typeIn(Class<?> entity) {
        if (field != null) {
            return ResolvableType.forField(field, entity);
        }
        return getter != null ? ResolvableType.forMethodReturnType(getter, entity) : ResolvableType.NONE;
    }

    /** Returns whether the attribute can now be read and written. */
    boolean open() {
        return field != null
                ? field.trySetAccessible()
                : getter != null && setter != null && getter.trySetAccessible() && setter.trySetAccessible();
    }

    boolean isFinal() {
        return field != null && Modifier.isFinal(field.getModifiers());
    }

    @Nullable
    Object get(Object owner) {
        return field != null
                ? ReflectionUtils.getField(field, owner)
                : ReflectionUtils.invokeMethod(Objects.requireNonNull(getter), owner);
    }

    void set(Object owner, @Nullable Object value) {
        if (field != null) {
            ReflectionUtils.setField(field, owner, value);
        } else {
            ReflectionUtils.invokeMethod(Objects.requireNonNull(setter), owner, value);
        }
    }
}
