package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyEditorRegistrySupport;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.server.ServerWebInputException;

/** Makes the {@code bind} of a functional endpoint's request read IDs. Spring gives its binder no conversion service. */
final class FunctionalRequests {

    private FunctionalRequests() {}

    static <R> R binding(Class<R> type, R request, PublicIds publicIds) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("bind") || !hasIds((Class<?>) arguments[0])) {
                        return AopUtils.invokeJoinpointUsingReflection(request, method, arguments);
                    }
                    @SuppressWarnings("unchecked")
                    Consumer<WebDataBinder> theirs =
                            arguments.length > 1 ? (Consumer<WebDataBinder>) arguments[1] : binder -> {};
                    return AopUtils.invokeJoinpointUsingReflection(
                            request,
                            type.getMethod("bind", Class.class, Consumer.class),
                            new Object[] {arguments[0], theirs.andThen(binder -> addTo(binder, publicIds))});
                }));
    }

    private static boolean hasIds(Class<?> form) {
        return Declarations.reached(ResolvableType.forClass(form), List.of(PublicId.class, JsonStringId.class))
                .isPresent();
    }

    /** The binder's setter refuses to replace a service, and misses the converter that a custom editor brought about. */
    private static void addTo(WebDataBinder binder, PublicIds publicIds) {
        ConversionService ours =
                new PublicIdConversions(
                        Objects.requireNonNullElseGet(binder.getConversionService(), GenericConversionService::new),
                        publicIds) {
                    @Override
                    public @Nullable Object convert(
                            @Nullable Object source, @Nullable TypeDescriptor from, TypeDescriptor to) {
                        try {
                            return super.convert(source, from, to);
                        } catch (Refused e) {
                            // Here Spring would answer a type mismatch in a constructor's argument with a 500.
                            throw new ServerWebInputException(PublicIdProperty.REFUSAL);
                        }
                    }
                };
        DirectFieldAccessor fields = new DirectFieldAccessor(binder);
        fields.setPropertyValue("conversionService", ours);
        if (fields.getPropertyValue("typeConverter") instanceof PropertyEditorRegistrySupport converter) {
            converter.setConversionService(ours);
        }
    }
}
