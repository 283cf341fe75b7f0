package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/**
 * The classes that stand for one {@code long}. They are Kotlin's value classes and typed IDs, which are records of one
 * {@code long} with {@link PublicId} or {@link JsonStringId} on the type.
 */
public final class ValueClasses {
    private static final Map<Class<?>, Optional<Access>> KNOWN = new ConcurrentReferenceHashMap<>();

    private ValueClasses() {}

    private record Access(Constructor<?> box, Method unbox) {}

    /** Throws an {@link IllegalStateException} if the type has one of the annotations and does not suit it. */
    public static boolean wrapsLong(Class<?> type) {
        return accessTo(type).isPresent();
    }

    public static boolean isTypedId(Class<?> type) {
        return wrapsLong(type) && type.isRecord();
    }

    /** The ID as an instance of the type, if that is a value class. The class's constructor may refuse the ID. */
    static Object box(long id, Class<?> type) {
        Optional<Access> access = accessTo(type);
        try {
            return access.isPresent() ? access.get().box().newInstance(id) : id;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(IdForm.REFUSAL, e);
        }
    }

    static Object unbox(Object value) {
        Method unbox = accessTo(value.getClass()).orElseThrow().unbox();
        return Objects.requireNonNull(
                ReflectionUtils.invokeMethod(unbox, value), () -> unbox + " gave null in place of an ID.");
    }

    private static Optional<Access> accessTo(Class<?> type) {
        Optional<Access> known = KNOWN.get(type);
        return known != null ? known : KNOWN.computeIfAbsent(type, ValueClasses::inspect);
    }

    private static Optional<Access> inspect(Class<?> type) {
        MergedAnnotations inherited = MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY);
        List<MergedAnnotation<?>> ours = Stream.<MergedAnnotation<?>>of(
                        inherited.get(PublicId.class), inherited.get(JsonStringId.class))
                .filter(MergedAnnotation::isPresent)
                .toList();
        if (ours.isEmpty() || type.isAnnotation()) {
            Method unbox = KotlinDetector.isInlineClass(type) ? ReflectionUtils.findMethod(type, "unbox-impl") : null;
            return unbox != null && unbox.getReturnType() == long.class
                    ? Optional.of(access(type, unbox))
                    : Optional.empty();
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
        return Optional.of(access(type, parts[0].getAccessor()));
    }

    private static Access access(Class<?> type, Method unbox) {
        try {
            ReflectionUtils.makeAccessible(unbox);
            return new Access(ReflectionUtils.accessibleConstructor(type, unbox.getReturnType()), unbox);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
