package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.function.support.RouterFunctionMapping;
import org.springframework.web.servlet.handler.HandlerExceptionResolverComposite;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler;

/** IDs in the bodies of Spring MVC. */
public final class WebMvcBodies extends Bodies {

    public WebMvcBodies(
            ApplicationContext context, UnsafeNumbers rule, List<IdModule> modules, List<UnsafeNumbers.Net> nets) {
        super(context, rule, modules, nets);
    }

    @Override
    public void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        // Spring Boot hands to its HTTP clients the converters that are beans, or in a bean that lists converters.
        List<Object> shared = new ArrayList<>(
                context.getBeanProvider(HttpMessageConverter.class).stream().toList());
        context.<Iterable<?>>getBeanProvider(
                        ResolvableType.forType(new ParameterizedTypeReference<Iterable<HttpMessageConverter<?>>>() {}))
                .forEach(converters -> converters.forEach(shared::add));
        UnaryOperator<HttpMessageConverter<?>> change =
                each -> forReplies(each, WebMvcBodies::isOwnReply, !shared.contains(each));
        replace(context, RouterFunctionMapping.class, "messageConverters", change);
        context.getBeansOfType(HandlerExceptionResolver.class).values().forEach(resolver -> install(resolver, change));
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            List<HttpMessageConverter<?>> converters = adapter.getMessageConverters();
            converters.replaceAll(change);
            Objects.requireNonNull(adapter.getReturnValueHandlers()).forEach(handler -> install(handler, change));
            check(
                    converters.stream()
                            .map(each -> new BodyCodec(each, each.getSupportedMediaTypes(), each::canWrite))
                            .toList(),
                    handlers,
                    StringIdAdvice::covers);
        }
    }

    /** These parts keep lists of their own. */
    @SuppressWarnings("unchecked")
    private static void install(Object part, UnaryOperator<HttpMessageConverter<?>> change) {
        if (part instanceof HandlerExceptionResolverComposite composite) {
            composite.getExceptionResolvers().forEach(each -> install(each, change));
        } else if (part instanceof ExceptionHandlerExceptionResolver exceptions) {
            exceptions.getMessageConverters().replaceAll(change);
        } else if (part instanceof ResponseBodyEmitterReturnValueHandler
                && new DirectFieldAccessor(part).getPropertyValue("sseMessageConverters")
                        instanceof List<?> converters) {
            ((List<HttpMessageConverter<?>>) converters).replaceAll(change);
        }
    }

    /** An emitter may write on a thread that has no request. */
    private static boolean isOwnReply() {
        return !(RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
                && current.getRequest().getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE)
                        instanceof HandlerMethod handler
                && isActuator(handler.getBeanType()));
    }
}
