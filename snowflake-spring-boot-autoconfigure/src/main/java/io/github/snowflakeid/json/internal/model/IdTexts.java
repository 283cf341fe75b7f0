package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.TypeDescriptor;

/** The text that stands for an ID outside JSON. It is the public ID, or else the digits of a typed ID. */
public final class IdTexts {
    private IdTexts() {}

    public static boolean isDeclared(TypeDescriptor place) {
        return Declarations.publicId(place) != null
                || ValueClasses.isTypedId(LongTypes.leafOf(place.getResolvableType()));
    }

    /** Null unless the annotation or the type declares an ID. */
    public static @Nullable PublicIdProperty of(
            PublicIds ids, @Nullable PublicId annotation, ResolvableType type, String name) {
        Class<?> leaf = LongTypes.leafOf(type);
        PublicId hidden = annotation != null ? annotation : Declarations.inside(leaf, PublicId.class);
        return hidden == null && ValueClasses.isTypedId(leaf)
                ? PublicIdProperty.digits(LongTypes.depthOf(type), name)
                : PublicIdProperty.of(ids, hidden, LongTypes.depthOf(type), name);
    }

    /** Turns what {@link PublicIdProperty#read} gave into instances of the class, if that stands for a {@code long}. */
    public static @Nullable Object box(@Nullable Object read, Class<?> leaf) {
        if (read instanceof List<?> many) {
            return many.stream().map(each -> box(each, leaf)).toList();
        }
        return read instanceof Long id ? ValueClasses.box(id, leaf) : read;
    }
}
