package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.converter.GenericConverter;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.format.support.FormattingConversionService;
import org.springframework.web.bind.WebDataBinder;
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
        return Declarations.publicId(targetType) != null || others.canConvert(sourceType, targetType);
    }

    @Override
    public @Nullable Object convert(
            @Nullable Object source, @Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        PublicId annotation = Declarations.publicId(targetType);
        if (annotation == null || source == null) {
            return others.convert(source, sourceType, targetType);
        }
        ResolvableType type = LongTypes.unwrap(targetType.getResolvableType(), List.of(Optional.class));
        if (!LongTypes.isOneOrMany(type)) {
            throw new ServerErrorException(
                    "@PublicId is on a " + type + ". Put it on a long, or on a collection or array of them.", null);
        }
        boolean one = LongTypes.depthOf(type) == 0;
        if ("".equals(source) && one && !targetType.isPrimitive()) {
            return DefaultConversionService.getSharedInstance().convert(null, sourceType, targetType);
        }
        List<Object> ids = texts(source, one)
                .map(text -> ValueClasses.box(decode(annotation.value(), text), LongTypes.leafOf(type)))
                .collect(Collectors.toCollection(ArrayList::new));
        return DefaultConversionService.getSharedInstance().convert(ids, TypeDescriptor.forObject(ids), targetType);
    }

    /** Makes a functional endpoint's request bind public IDs. Spring gives its binder no conversion service. */
    static <R> R binding(Class<R> type, R request, PublicIds publicIds) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("bind")
                            || Declarations.reached(
                                            ResolvableType.forClass((Class<?>) arguments[0]), List.of(PublicId.class))
                                    .isEmpty()) {
                        return AopUtils.invokeJoinpointUsingReflection(request, method, arguments);
                    }
                    @SuppressWarnings("unchecked")
                    Consumer<WebDataBinder> theirs =
                            arguments.length > 1 ? (Consumer<WebDataBinder>) arguments[1] : binder -> {};
                    Consumer<WebDataBinder> ours = binder -> {
                        theirs.accept(binder);
                        ConversionService others = Objects.requireNonNullElseGet(
                                binder.getConversionService(), GenericConversionService::new);
                        // The setter refuses to replace a service.
                        new DirectFieldAccessor(binder)
                                .setPropertyValue("conversionService", new PublicIdConversions(others, publicIds));
                    };
                    return AopUtils.invokeJoinpointUsingReflection(
                            request,
                            type.getMethod("bind", Class.class, Consumer.class),
                            new Object[] {arguments[0], ours});
                }));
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

    /** Spring's own exception for a failed conversion would quote the text, and would make a missing key a 400. */
    private long decode(String prefix, @Nullable Object text) {
        if (!(text instanceof String string)) {
            throw refusal();
        }
        try {
            return publicIds.decode(prefix, string.strip());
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
