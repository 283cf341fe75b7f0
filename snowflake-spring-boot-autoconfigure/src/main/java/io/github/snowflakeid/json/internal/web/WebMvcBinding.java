package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import io.github.snowflakeid.json.internal.model.TypedIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.DefaultDataBinderFactory;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolverComposite;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.support.RouterFunctionMapping;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Public IDs in the requests of Spring MVC. */
public final class WebMvcBinding extends PublicIdBinding {

    public WebMvcBinding(ApplicationContext context, PublicIds publicIds, BooleanSupplier idsInUse) {
        super(context, publicIds, idsInUse);
    }

    @Override
    public void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        handlers.forEach(ControllerCheck::check);
        refuseDataRest(context);
        for (RouterFunctionMapping mapping :
                context.getBeansOfType(RouterFunctionMapping.class).values()) {
            RouterFunction<?> routes = mapping.getRouterFunction();
            if (routes != null && idsInUse.getAsBoolean()) {
                mapping.setRouterFunction(routes.filter((request, next) ->
                        next.handle(FunctionalRequests.binding(ServerRequest.class, request, publicIds))));
            }
        }
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            adapter.setWebBindingInitializer(initializerOver(context, adapter.getWebBindingInitializer(), handlers));
            List<HandlerMethodArgumentResolver> resolvers =
                    new ArrayList<>(Objects.requireNonNull(adapter.getArgumentResolvers()));
            resolvers.add(
                    0,
                    new PublicIdArguments(
                            resolvers,
                            new PublicIdConversions(DefaultConversionService.getSharedInstance(), publicIds)));
            adapter.setArgumentResolvers(resolvers);
        }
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
                                    + PublicIdProperty.WAY_OUT));
                }
            }
        }
    }

    /** Gives a {@link PublicId} argument in Spring MVC a binder of its own. On the application's binder, a property editor
     * for {@code Long} would come before any conversion service, and would accept a raw ID.
     */
    private static final class PublicIdArguments implements HandlerMethodArgumentResolver {

        private final HandlerMethodArgumentResolver others;
        private final WebDataBinderFactory binders;

        PublicIdArguments(List<HandlerMethodArgumentResolver> others, ConversionService conversions) {
            this.others = new HandlerMethodArgumentResolverComposite().addResolvers(others);
            this.binders = new DefaultDataBinderFactory(binder -> binder.setConversionService(conversions));
        }

        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return Declarations.publicId(new TypeDescriptor(parameter)) != null
                    && TypedIds.of(parameter.getParameterType()) == null
                    && !parameter.hasParameterAnnotation(RequestBody.class)
                    && others.supportsParameter(parameter);
        }

        @Override
        public @Nullable Object resolveArgument(
                MethodParameter parameter,
                @Nullable ModelAndViewContainer container,
                NativeWebRequest request,
                @Nullable WebDataBinderFactory applicationsBinders)
                throws Exception {
            return others.resolveArgument(parameter, container, request, binders);
        }
    }
}
