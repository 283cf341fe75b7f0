package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.jspecify.annotations.Nullable;

/** Finds the annotated fields and methods of a mapped class, and matches them to Hibernate's properties. */
final class AnnotatedMembers {

    private AnnotatedMembers() {}

    /** Whether the annotation is on the whole key, which for an embedded key makes it a typed ID. */
    static boolean hasAnnotatedKey(PersistentClass entity) {
        return annotatedKeyOf(entity).isPresent();
    }

    static Optional<Member> annotatedKeyOf(PersistentClass entity) {
        Property key = entity.getIdentifierProperty();
        return annotated(entity.getMappedClass()).stream()
                .filter(member -> key != null && isMappedBy(member, key))
                .findFirst();
    }

    static boolean isMappedBy(Member member, Property property) {
        return member.getName().equals(property.getName())
                || member.getName().equalsIgnoreCase("get" + property.getName());
    }

    static List<Member> annotated(@Nullable Class<?> mapped) {
        return annotated(mapped, SnowflakeId.class);
    }

    static List<Member> annotated(@Nullable Class<?> mapped, Class<? extends Annotation> annotation) {
        List<Member> members = new ArrayList<>();
        for (Class<?> type = mapped; type != null; type = type.getSuperclass()) {
            members.addAll(List.of(type.getDeclaredFields()));
            members.addAll(List.of(type.getDeclaredMethods()));
        }
        members.removeIf(member -> !((AnnotatedElement) member).isAnnotationPresent(annotation));
        return members;
    }

    static String nameOf(Member member) {
        return member.getDeclaringClass().getName() + "." + member.getName();
    }
}
