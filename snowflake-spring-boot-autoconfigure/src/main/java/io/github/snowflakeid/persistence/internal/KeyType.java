package io.github.snowflakeid.persistence.internal;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.persistence.SnowflakeId;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How an ID becomes the value of one annotated key; {@code format} is null for a number. */
record KeyType(@Nullable IdFormat format) implements Serializable {

    /** Refuses a key that cannot hold every ID, or cannot tell them apart. */
    static KeyType of(SnowflakeId annotation, Class<?> type, String name) {
        if (annotation.format() == IdFormat.BASE62) {
            throw misuse(
                    name, "has format BASE62, in which a case-insensitive column would see duplicates", "Use BASE32.");
        }
        if (type == String.class) {
            return new KeyType(annotation.format());
        }
        if (type != Long.class && type != long.class) {
            throw misuse(name, "has the unsupported type " + type.getName(), "Make the key a Long, long or String.");
        }
        if (annotation.format() != IdFormat.DECIMAL) {
            throw misuse(name, "has a format, but is a number", "Make the key a String, or remove the format.");
        }
        return new KeyType(null);
    }

    static SettingException notAKey(String name) {
        return misuse(
                name,
                "is not on the entity's key, and would be ignored",
                "Put it on the same field or getter as @Id. For any other field, call IdGenerator.nextId().");
    }

    static boolean isUnset(@Nullable Object key) {
        return key == null || key.equals(0L) || key.equals("");
    }

    Object next(IdGenerator generator) {
        long id = generator.nextId();
        return format == null ? (Object) id : format.format(id);
    }

    private static SettingException misuse(String name, String problem, String fix) {
        return new SettingException("@SnowflakeId on " + name + " " + problem + ".", fix);
    }
}
