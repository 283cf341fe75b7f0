package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.KeyGuard;
import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.reflect.Constructor;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;

/**
 * How an ID becomes the value of one annotated member.
 *
 * @param member its class and name, for messages
 * @param generator the name of a generator, a counter or a series, or empty for the default one
 * @param format null for a number
 * @param allowAssigned whether a new entity may bring its own value
 * @param typedId the constructor of a record of one {@code long}, or null for a plain member
 */
public record KeyType(
        String member,
        String generator,
        @Nullable IdFormat format,
        boolean allowAssigned,
        @Nullable Constructor<?> typedId) {

    public KeyType(String member, String generator, @Nullable IdFormat format) {
        this(member, generator, format, false, null);
    }

    /** Refuses a member that cannot hold every ID, or cannot tell them apart. */
    public static KeyType of(SnowflakeId annotation, Class<?> type, String name) {
        KeyType key = new KeyType(
                name,
                annotation.generator(),
                type == String.class ? annotation.format() : null,
                annotation.allowAssigned(),
                typedIdConstructor(type));
        if (annotation.format() == IdFormat.BASE62) {
            throw key.misuse(
                    "has format BASE62, in which a case-insensitive column would see duplicates", "Use BASE32.");
        }
        if (type != String.class && type != Long.class && type != long.class && key.typedId() == null) {
            throw key.misuse(
                    "has the unsupported type " + type.getName(),
                    "Make the key a Long, long or String, or a record of one long.");
        }
        if (type != String.class && annotation.format() != IdFormat.DECIMAL) {
            throw key.misuse("has a format, but is a number", "Make the key a String, or remove the format.");
        }
        return key;
    }

    private static @Nullable Constructor<?> typedIdConstructor(Class<?> type) {
        if (!type.isRecord() || type.getRecordComponents().length != 1) {
            return null;
        }
        Class<?> value = type.getRecordComponents()[0].getType();
        try {
            return value == long.class || value == Long.class ? type.getDeclaredConstructor(value) : null;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(type + " has no canonical constructor.", e);
        }
    }

    public static boolean isUnset(@Nullable Object key) {
        return key == null || key.equals(0L) || key.equals("");
    }

    public Supplier<Object> from(IdGenerator ids) {
        IdFormat text = format;
        return text == null ? () -> wrap(ids.nextId()) : () -> text.format(ids.nextId());
    }

    /** Refuses a member in which a counter's or a series' numbers would repeat, or whose format would be ignored. */
    public Supplier<Object> from(String property, LongSupplier numbers, Supplier<Object> texts, boolean resets) {
        if (format == IdFormat.DECIMAL) {
            return texts;
        }
        if (format != null) {
            throw misuse(
                    "has a format, but names a counter or a series",
                    "Remove the format, and set " + property + ".format.");
        }
        Supplier<RuntimeException> refusal = () -> misuse(
                "is a number, but its source resets (" + property + ".reset), so its values would repeat",
                "Make it a String, or name one that never resets.");
        if (resets) {
            throw refusal.get();
        }
        return () -> {
            // A counter may start at 0, which in a member means that it is unset.
            long number = KeyGuard.nextKey(numbers, refusal);
            return wrap(number != 0 ? number : numbers.getAsLong());
        };
    }

    private Object wrap(long id) {
        return typedId == null ? id : BeanUtils.instantiateClass(typedId, id);
    }

    /** Whether an update must write a series' stored number in place of the value that the entity has. */
    public boolean keeps(@Nullable Object stored, @Nullable Object value) {
        return !isUnset(stored) && !Objects.equals(stored, value) && (isUnset(value) || !allowAssigned);
    }

    /** For a series' member. The advice, if there is any, begins with a space. */
    public SettingException preset(String advice) {
        return misuse(
                "is already set in a new entity, but only its series may give it a number",
                "Leave it unset. To import documents with their numbers, write allowAssigned = true." + advice);
    }

    /** For a write that may hit an existing row, whose value neither NULL nor a new ID may replace. */
    public SettingException unsetIn(String write) {
        return misuse(
                "is unset in " + write + ", which does not tell a new row from an existing one",
                "Insert a new entity instead. For an existing one, set the value that is stored.");
    }

    public SettingException misuse(String problem, String fix) {
        return misuse(member, problem, fix);
    }

    public static SettingException misuse(String member, String problem, String fix) {
        return new SettingException("@SnowflakeId on " + member + " " + problem + ".", fix);
    }
}
