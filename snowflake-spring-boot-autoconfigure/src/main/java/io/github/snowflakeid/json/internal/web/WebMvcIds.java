package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import io.github.snowflakeid.json.internal.web.ControllerCheck.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.DefaultDataBinderFactory;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolverComposite;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.support.RouterFunctionMapping;
import org.springframework.web.servlet.handler.HandlerExceptionResolverComposite;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler;

/** IDs in the requests and replies of Spring MVC. */
public final class WebMvcIds extends WebIds {

    public WebMvcIds(ApplicationContext context, Setup setup) {
        super(context, setup);
    }

    @Override
    public void install(ApplicationContext context) {
        List<HandlerMethod> handlers = beans(context, RequestMappingHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        ControllerCheck check = new ControllerCheck(setup, handlers);
        check.checkMethods(false);
        refuseDataRest(context);

        UnaryOperator<HttpMessageConverter<?>> change = converterChange(context);
        replace(context, RouterFunctionMapping.class, "messageConverters", change);
        beans(context, HandlerExceptionResolver.class).forEach(resolver -> changeIn(resolver, change));
        for (RouterFunctionMapping mapping : beans(context, RouterFunctionMapping.class)) {
            RouterFunction<?> routes = mapping.getRouterFunction();
            if (routes != null && setup.idsInUse().getAsBoolean()) {
                mapping.setRouterFunction(
                        routes.filter((request, next) -> next.handle(binders.binding(ServerRequest.class, request))));
            }
        }
        for (RequestMappingHandlerAdapter adapter : beans(context, RequestMappingHandlerAdapter.class)) {
            adapter.setWebBindingInitializer(
                    binders.initializerOver(context, adapter.getWebBindingInitializer(), handlers));
            List<HandlerMethodArgumentResolver> resolvers =
                    new ArrayList<>(Objects.requireNonNull(adapter.getArgumentResolvers()));
            resolvers.add(0, new PublicIdArguments(setup.publicIds()).addResolvers(resolvers));
            adapter.setArgumentResolvers(resolvers);

            adapter.getMessageConverters().replaceAll(change);
            Objects.requireNonNull(adapter.getReturnValueHandlers()).forEach(handler -> changeIn(handler, change));
            List<Codec> converters = adapter.getMessageConverters().stream()
                    .map(each -> new Codec(each, each.getSupportedMediaTypes(), each::canWrite))
                    .toList();
            check.checkBodies(converters, codecs::covers);
        }
    }

    private UnaryOperator<HttpMessageConverter<?>> converterChange(ApplicationContext context) {
        // Spring Boot hands to its HTTP clients the converters that are beans, or in a bean that lists converters.
        List<Object> shared = new ArrayList<>(
                context.getBeanProvider(HttpMessageConverter.class).stream().toList());
        context.<Iterable<?>>getBeanProvider(
                        ResolvableType.forClassWithGenerics(Iterable.class, HttpMessageConverter.class))
                .forEach(converters -> converters.forEach(shared::add));
        return each -> codecs.forReplies(each, WebMvcIds::isOwnReply, !shared.contains(each));
    }

    /** These parts keep lists of their own. */
    @SuppressWarnings("unchecked")
    private static void changeIn(Object part, UnaryOperator<HttpMessageConverter<?>> change) {
        if (part instanceof HandlerExceptionResolverComposite composite) {
            composite.getExceptionResolvers().forEach(each -> changeIn(each, change));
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

    /** Spring Data REST puts an entity's key in its links and paths by itself. */
    private static void refuseDataRest(ApplicationContext context) {
        if (context.containsLocalBean("repositoryRestConfiguration")
                && context.getBean("resourceMappings") instanceof Iterable<?> resources) {
            for (Object resource : resources) {
                BeanWrapper metadata = new BeanWrapperImpl(resource);
                if (Boolean.TRUE.equals(metadata.getPropertyValue("exported"))
                        && metadata.getPropertyValue("domainType") instanceof Class<?> entity
                        && Declarations.findAny(entity, PublicId.class) != null) {
                    throw new IllegalStateException(Messages.of(
                            "Spring Data REST ignores @PublicId, so its links would show the raw ID of "
                                    + entity.getName() + ".",
                            "Put @RepositoryRestResource(exported = false) on that repository, and serve it from a controller. "
                                    + IdForm.WAY_OUT));
                }
            }
        }
    }

    /**
     * Gives a {@link PublicId} argument a binder of its own. On the application's binder, a property editor for
     * {@code Long} would come before any conversion service, and would accept a raw ID.
     */
    private static final class PublicIdArguments extends HandlerMethodArgumentResolverComposite {
        private final WebDataBinderFactory binders;

        PublicIdArguments(PublicIds publicIds) {
            ConversionService ours = new PublicIdConversions(DefaultConversionService.getSharedInstance(), publicIds);
            this.binders = new DefaultDataBinderFactory(binder -> binder.setConversionService(ours));
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return Declarations.publicId(new TypeDescriptor(parameter)) != null
                    && !ValueClasses.isTypedId(parameter.getParameterType())
                    && !parameter.hasParameterAnnotation(RequestBody.class)
                    && super.supportsParameter(parameter);
        }

        @Override
        public @Nullable Object resolveArgument(
                MethodParameter parameter,
                @Nullable ModelAndViewContainer container,
                NativeWebRequest request,
                @Nullable WebDataBinderFactory applicationsBinders)
                throws Exception {
            return super.resolveArgument(parameter, container, request, binders);
        }
    }
}
