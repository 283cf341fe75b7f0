package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.converter.GenericConverter;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.format.support.FormattingConversionService;
import org.springframework.web.server.ServerErrorException;
import org.springframework.web.server.ServerWebInputException;

/**
 * Reads what bears {@link PublicId}, and leaves all else to the application's conversion service. A converter would not
 * do: when one fails, Spring tries its number editor, which accepts a raw ID. The superclass is there for applications
 * that cast a binder's conversion service in order to add to it.
 */
final class PublicIdConversions extends FormattingConversionService {

    private final ConversionService others;
    private final PublicIds publicIds;

    PublicIdConversions(ConversionService others, PublicIds publicIds) {
        this.others = others;
        this.publicIds = publicIds;
    }

    @Override
    public boolean canConvert(@Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        return targetType.hasAnnotation(PublicId.class) || others.canConvert(sourceType, targetType);
    }

    @Override
    public @Nullable Object convert(
            @Nullable Object source, @Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        PublicId annotation = targetType.getAnnotation(PublicId.class);
        if (annotation == null || source == null) {
            return others.convert(source, sourceType, targetType);
        }
        ResolvableType type = LongTypes.unwrap(targetType.getResolvableType(), List.of(Optional.class));
        if (!LongTypes.isOneOrMany(type)) {
            throw new ServerErrorException(
                    "@PublicId is on a " + type + ". Put it on a long, or on a collection or array of them.", null);
        }
        if ("".equals(source) && LongTypes.isOne(type) && !targetType.isPrimitive()) {
            return DefaultConversionService.getSharedInstance().convert(null, sourceType, targetType);
        }
        List<Long> ids = texts(source, LongTypes.isOne(type))
                .map(text -> decode(annotation.value(), text))
                .collect(Collectors.toCollection(ArrayList::new));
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
            return text.isEmpty()
                    ? Stream.empty()
                    : Arrays.stream(text.split(",", -1)).map(String::trim);
        }
        return Stream.of(source);
    }

    /** Spring's own exception for a failed conversion would quote the text, and would make a missing key a 400. */
    private long decode(String prefix, @Nullable Object text) {
        if (!(text instanceof String string)) {
            throw refusal();
        }
        try {
            return publicIds.decode(prefix, string);
        } catch (IllegalArgumentException e) {
            throw refusal();
        } catch (IllegalStateException e) {
            throw new ServerErrorException("Public IDs cannot be read.", e);
        }
    }

    private static ServerWebInputException refusal() {
        return new ServerWebInputException("The request has an ID that is not valid.");
    }

    @Override
    public void addConverter(GenericConverter converter) {
        ((ConverterRegistry) others).addConverter(converter);
    }

    @Override
    public void removeConvertible(Class<?> sourceType, Class<?> targetType) {
        ((ConverterRegistry) others).removeConvertible(sourceType, targetType);
    }
}
