package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanInstantiationException;
import org.springframework.beans.BeanUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;

/** A typed ID is a record of one {@code long} that has {@link PublicId} or {@link JsonStringId} on its type. */
public final class TypedIds {
    private static final Map<Class<?>, Optional<TypedId>> KNOWN = new ConcurrentReferenceHashMap<>();

    private TypedIds() {}

    /** One such record. The prefix is null for {@link JsonStringId}. */
    public record TypedId(@Nullable String prefix, Constructor<?> constructor, Method accessor) {
        public long unwrap(Object id) {
            return (Long) ValueClasses.call(accessor, id);
        }

        /** Throws an {@link IllegalArgumentException} if the record's constructor refuses the value. */
        public Object wrap(long value) {
            try {
                return BeanUtils.instantiateClass(constructor, value);
            } catch (BeanInstantiationException e) {
                throw new IllegalArgumentException(PublicIdProperty.REFUSAL, e);
            }
        }
    }

    /** Null for a type with neither annotation. Throws an {@link IllegalStateException} if one does not suit it. */
    public static @Nullable TypedId of(Class<?> type) {
        Optional<TypedId> known = KNOWN.get(type);
        return (known != null ? known : KNOWN.computeIfAbsent(type, TypedIds::read)).orElse(null);
    }

    private static Optional<TypedId> read(Class<?> type) {
        MergedAnnotations inherited = MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY);
        List<MergedAnnotation<?>> ours = Stream.<MergedAnnotation<?>>of(
                        inherited.get(PublicId.class), inherited.get(JsonStringId.class))
                .filter(MergedAnnotation::isPresent)
                .toList();
        if (ours.isEmpty() || type.isAnnotation()) {
            return Optional.empty();
        }
        RecordComponent[] parts = type.getRecordComponents();
        if (ours.size() > 1
                || ours.get(0).getSource() != type
                || parts == null
                || parts.length != 1
                || ClassUtils.resolvePrimitiveIfNecessary(parts[0].getType()) != Long.class) {
            throw new IllegalStateException(
                    Messages.of(
                            "@" + ours.get(0).getType().getSimpleName() + " does not suit the type " + type.getName()
                                    + ".",
                            "Put either @PublicId or @JsonStringId directly on a record of one long or Long, or move it to the ID's property."));
        }
        String prefix = ours.get(0).getValue("value", String.class).orElse(null);
        try {
            return Optional.of(
                    new TypedId(prefix, type.getDeclaredConstructor(parts[0].getType()), parts[0].getAccessor()));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
