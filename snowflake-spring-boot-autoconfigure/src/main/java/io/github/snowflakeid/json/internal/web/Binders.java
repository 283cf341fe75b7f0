package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessException;
import org.springframework.beans.PropertyEditorRegistrySupport;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.util.ClassUtils;
import org.springframework.validation.BindingErrorProcessor;
import org.springframework.validation.BindingResult;
import org.springframework.validation.DefaultBindingErrorProcessor;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.bind.support.WebBindingInitializer;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ServerErrorException;
import org.springframework.web.server.ServerWebInputException;

/** Gives {@link PublicIdConversions} to the binders that read paths, parameters, headers and forms. */
record Binders(PublicIds publicIds) {

    private static final boolean SPRING_DATA = ClassUtils.isPresent(
            "org.springframework.data.repository.support.Repositories", Binders.class.getClassLoader());

    /** Returns the initializer for the binders of annotated controllers. */
    WebBindingInitializer initializerOver(
            ApplicationContext context, @Nullable WebBindingInitializer given, Collection<HandlerMethod> handlers) {
        WebBindingInitializer initializer =
                Objects.requireNonNullElseGet(given, ConfigurableWebBindingInitializer::new);
        if (initializer instanceof ConfigurableWebBindingInitializer configurable) {
            configure(context, configurable);
        } else if (handlers.stream().anyMatch(Binders::takesPublicId)) {
            throw new IllegalStateException(Messages.of(
                    "@PublicId cannot be read through " + initializer.getClass().getName() + ".",
                    "Make that class extend ConfigurableWebBindingInitializer."));
        }
        return initializer;
    }

    private void configure(ApplicationContext context, ConfigurableWebBindingInitializer initializer) {
        ConversionService others =
                Objects.requireNonNullElseGet(initializer.getConversionService(), GenericConversionService::new);
        if (others instanceof PublicIdConversions) {
            return;
        }
        if (others instanceof ConverterRegistry registry) {
            registry.addConverter(new PublicIdPrinter(publicIds));
            if (SPRING_DATA) {
                registry.addConverter(new EntityIds(context, others, publicIds));
            }
        }
        initializer.setConversionService(new PublicIdConversions(others, publicIds));
        initializer.setBindingErrorProcessor(new ServerErrors(Objects.requireNonNullElseGet(
                initializer.getBindingErrorProcessor(), DefaultBindingErrorProcessor::new)));
    }

    /** Whether a parameter, or a field that a parameter's class declares, is a public or typed ID that a binder reads. */
    private static boolean takesPublicId(HandlerMethod handler) {
        return Arrays.stream(handler.getMethodParameters())
                .filter(parameter -> !parameter.hasParameterAnnotation(RequestBody.class))
                .anyMatch(parameter -> IdForm.isDeclared(new TypeDescriptor(parameter))
                        || Declarations.findAny(parameter.getParameterType(), PublicId.class) != null);
    }

    /** Makes the {@code bind} of a functional endpoint's request read IDs. Spring gives its binder no conversion service. */
    <R> R binding(Class<R> type, R request) {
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
                            new Object[] {arguments[0], theirs.andThen(this::addTo)});
                }));
    }

    private static boolean hasIds(Class<?> form) {
        return Declarations.reached(ResolvableType.forClass(form), List.of(PublicId.class, JsonStringId.class))
                .isPresent();
    }

    /** The binder's setter refuses to replace a service, and misses the converter that a custom editor brought about. */
    private void addTo(WebDataBinder binder) {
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
                            throw new ServerWebInputException(IdForm.REFUSAL);
                        }
                    }
                };
        DirectFieldAccessor fields = new DirectFieldAccessor(binder);
        fields.setPropertyValue("conversionService", ours);
        if (fields.getPropertyValue("typeConverter") instanceof PropertyEditorRegistrySupport converter) {
            converter.setConversionService(ours);
        }
    }

    /** Spring blames the client for whatever fails on the way to a setter, which a missing key does too. */
    private record ServerErrors(BindingErrorProcessor others) implements BindingErrorProcessor {

        @Override
        public void processMissingFieldError(String missingField, BindingResult result) {
            others.processMissingFieldError(missingField, result);
        }

        @Override
        public void processPropertyAccessException(PropertyAccessException failure, BindingResult result) {
            if (failure.getCause() instanceof ServerErrorException error) {
                throw error;
            }
            others.processPropertyAccessException(failure, result);
        }
    }
}
