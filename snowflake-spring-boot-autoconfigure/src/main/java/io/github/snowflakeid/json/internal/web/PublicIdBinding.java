package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import java.util.Collection;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyAccessException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.util.ClassUtils;
import org.springframework.validation.BindingErrorProcessor;
import org.springframework.validation.BindingResult;
import org.springframework.validation.DefaultBindingErrorProcessor;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.bind.support.WebBindingInitializer;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ServerErrorException;

/**
 * Makes a web stack's binders read public IDs. It works on the handler adapters themselves, after the application has
 * set them up and before the server starts, so it does not matter whose configuration made them.
 */
public abstract class PublicIdBinding
        implements SmartInitializingSingleton, ApplicationListener<ContextRefreshedEvent> {

    private static final boolean SPRING_DATA = ClassUtils.isPresent(
            "org.springframework.data.repository.support.Repositories", PublicIdBinding.class.getClassLoader());

    private final ApplicationContext own;
    final PublicIds publicIds;
    final BooleanSupplier idsInUse;

    PublicIdBinding(ApplicationContext own, PublicIds publicIds, BooleanSupplier idsInUse) {
        this.idsInUse = idsInUse;
        this.own = own;
        this.publicIds = publicIds;
    }

    abstract void install(ApplicationContext context);

    @Override
    public void afterSingletonsInstantiated() {
        install(own);
    }

    /** A child context, such as that of a second dispatcher servlet, has adapters of its own. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!own.equals(event.getApplicationContext())) {
            install(event.getApplicationContext());
        }
    }

    final WebBindingInitializer initializerOver(
            ApplicationContext context, @Nullable WebBindingInitializer given, Collection<HandlerMethod> handlers) {
        WebBindingInitializer initializer =
                Objects.requireNonNullElseGet(given, ConfigurableWebBindingInitializer::new);
        if (initializer instanceof ConfigurableWebBindingInitializer configurable) {
            configure(context, configurable);
        } else if (handlers.stream().anyMatch(ControllerCheck::takesPublicId)) {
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
