package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** What to fill in one class, and where its children may be. */
record EntityPlan(
        List<Target> targets, List<Link> links, @Nullable Attribute key) {

    /** An annotated member. */
    record Target(Attribute attribute, boolean isKey, KeyType type, Supplier<Object> values) {}

    /** A member that may hold children of the type {@code element}. An embedded one is stored in its owner's row. */
    record Link(Attribute attribute, boolean isKey, boolean isEmbedded, Class<?> element) {}

    private static final List<String> KEYS = List.of(
            "org.springframework.data.annotation.Id",
            "org.springframework.data.mongodb.core.mapping.MongoId",
            "com.baomidou.mybatisplus.annotation.TableId",
            "jakarta.persistence.Id",
            "jakarta.persistence.EmbeddedId");

    private static final List<String> ELSEWHERE = List.of(
            "org.springframework.data.annotation.Reference",
            "org.springframework.data.annotation.Transient",
            "org.springframework.data.mongodb.core.mapping.DBRef",
            "org.springframework.data.mongodb.core.mapping.DocumentReference",
            "jakarta.persistence.Transient");

    private static final List<String> EMBEDDED = List.of("org.springframework.data.relational.core.mapping.Embedded");

    static EntityPlan of(Class<?> entity, KeySources sources) {
        List<Attribute> attributes = Attribute.allOf(entity);
        List<Attribute> keys =
                attributes.stream().filter(attribute -> attribute.hasAny(KEYS)).toList();
        List<Target> targets = new ArrayList<>();
        List<Link> links = new ArrayList<>();
        Attribute key = null;
        for (Attribute attribute : attributes) {
            boolean isKey = keys.isEmpty() ? attribute.name().equals("id") : keys.contains(attribute);
            if (isKey && key == null && attribute.open()) {
                key = attribute;
            }
            SnowflakeId annotation = attribute.annotation();
            if (annotation != null) {
                KeyType type = keyType(entity, attribute, annotation);
                targets.add(new Target(attribute, isKey, type, sources.of(type)));
            } else if (isStored(attribute)) {
                Class<?> element = EntityTypes.elementOf(attribute.typeIn(entity));
                if (EntityTypes.mayBeChild(element) && attribute.open()) {
                    links.add(new Link(attribute, isKey, attribute.hasAny(EMBEDDED), element));
                }
            }
        }
        return new EntityPlan(List.copyOf(targets), List.copyOf(links), key);
    }

    /** Returns null if the class has no key, or the object's is unset. */
    @Nullable
    Object keyOf(Object owner) {
        Object value = key == null ? null : key.get(owner);
        return KeyType.isUnset(value) ? null : value;
    }

    private static KeyType keyType(Class<?> entity, Attribute attribute, SnowflakeId annotation) {
        String member = entity.getName() + "." + attribute.name();
        boolean isAbstract = Modifier.isAbstract(entity.getModifiers());
        if (!attribute.open() && !isAbstract) {
            throw KeyType.misuse(
                    member,
                    "cannot be written",
                    "Give it a field of that name, or a getter and a setter. In a named module, open its package.");
        }
        ResolvableType type = attribute.typeIn(entity);
        // An abstract class may leave the type to its subclasses. String stands in, because it suits every format.
        boolean isLeftOpen = isAbstract && !Modifier.isFinal(type.toClass().getModifiers());
        return KeyType.of(annotation, isLeftOpen ? String.class : type.toClass(), member);
    }

    private static boolean isStored(Attribute attribute) {
        Field field = attribute.field();
        return field != null && !Modifier.isTransient(field.getModifiers()) && !attribute.hasAny(ELSEWHERE);
    }
}
