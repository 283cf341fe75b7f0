package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.converter.GenericConverter;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.format.support.FormattingConversionService;
import org.springframework.web.server.ServerErrorException;

/**
 * Reads public and typed IDs, and leaves all else to the application's conversion service. A converter would not do: when
 * one fails, Spring tries its number editor, which accepts a raw ID. The superclass is there for applications that cast a
 * binder's conversion service in order to add to it.
 */
class PublicIdConversions extends FormattingConversionService {

    private final ConversionService others;
    private final PublicIds publicIds;

    PublicIdConversions(ConversionService others, PublicIds publicIds) {
        this.others = others;
        this.publicIds = publicIds;
    }

    @Override
    public boolean canConvert(@Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        return IdForm.isDeclared(targetType) || others.canConvert(sourceType, targetType);
    }

    @Override
    public @Nullable Object convert(
            @Nullable Object source, @Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        if (source == null || !IdForm.isDeclared(targetType)) {
            try {
                return others.convert(source, sourceType, targetType);
            } catch (ConversionFailedException e) {
                throw e.contains(Unreadable.class) ? Unreadable.of("An entity's public ID cannot be read.", e) : e;
            }
        }
        ResolvableType type = targetType.getResolvableType();
        if (!LongTypes.isOneOrMany(type)) {
            throw Unreadable.of("An ID is declared on a " + type + ". Use a long, or a collection of them.", null);
        }
        boolean one = LongTypes.depthOf(type) == 0;
        if ("".equals(source) && one && !targetType.isPrimitive()) {
            return DefaultConversionService.getSharedInstance().convert(null, sourceType, targetType);
        }
        Class<?> leaf = LongTypes.leafOf(type);
        IdForm id = Objects.requireNonNull(IdForm.outsideJson(
                publicIds, Declarations.publicId(targetType), ResolvableType.forClass(leaf), leaf.getName()));
        List<?> ids = new ArrayList<>(
                texts(source, one).map(text -> read(id, text, leaf)).toList());
        return DefaultConversionService.getSharedInstance().convert(ids, TypeDescriptor.forObject(ids), targetType);
    }

    private static Stream<?> texts(Object source, boolean one) {
        if (source instanceof Object[] array) {
            return Arrays.stream(array);
        }
        if (source instanceof Collection<?> collection) {
            return collection.stream();
        }
        if (source instanceof String text && !one) {
            return text.isEmpty() ? Stream.empty() : Arrays.stream(text.split(",", -1));
        }
        return Stream.of(source);
    }

    /** A request's attribute may hold a typed ID already. */
    static @Nullable Object read(IdForm id, @Nullable Object text, Class<?> leaf) {
        try {
            return leaf.isInstance(text) && ValueClasses.wrapsLong(leaf) ? text : id.read(text, leaf);
        } catch (IllegalArgumentException e) {
            throw Refused.create();
        } catch (IllegalStateException e) {
            throw Unreadable.of("Public IDs cannot be read.", e);
        }
    }

    @Override
    public void addConverter(GenericConverter converter) {
        ((ConverterRegistry) others).addConverter(converter);
    }

    @Override
    public void removeConvertible(Class<?> sourceType, Class<?> targetType) {
        ((ConverterRegistry) others).removeConvertible(sourceType, targetType);
    }

    /** Each web stack turns this into its usual exception for a value of the wrong type. */
    @SuppressWarnings("serial")
    static final class Refused extends IllegalArgumentException {
        static RuntimeException create() {
            return new Refused();
        }

        private Refused() {
            super(IdForm.REFUSAL);
        }
    }

    /** The application's fault, such as a missing key, which Spring would otherwise blame on the client. */
    @SuppressWarnings("serial")
    private static final class Unreadable extends ServerErrorException {
        static RuntimeException of(String reason, @Nullable Throwable cause) {
            return new Unreadable(reason, cause);
        }

        private Unreadable(String reason, @Nullable Throwable cause) {
            super(reason, cause);
        }
    }
}
