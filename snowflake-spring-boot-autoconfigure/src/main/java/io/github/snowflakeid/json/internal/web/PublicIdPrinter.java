package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;

/** Prints public and typed IDs in the links, form fields and requests that Spring builds. */
public record PublicIdPrinter(PublicIds publicIds) implements ConditionalGenericConverter {
    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(Long.class, String.class), new ConvertiblePair(Object.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor sourceType, TypeDescriptor targetType) {
        return (sourceType.getObjectType() == Long.class || ValueClasses.wrapsLong(sourceType.getType()))
                && idOf(sourceType) != null;
    }

    @Override
    public @Nullable Object convert(@Nullable Object source, TypeDescriptor sourceType, TypeDescriptor targetType) {
        return Objects.requireNonNull(idOf(sourceType)).write(source);
    }

    private @Nullable IdForm idOf(TypeDescriptor type) {
        return IdForm.outsideJson(
                publicIds, type.getAnnotation(PublicId.class), type.getResolvableType(), type.getName());
    }
}
