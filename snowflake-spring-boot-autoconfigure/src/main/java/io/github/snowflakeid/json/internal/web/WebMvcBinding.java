package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.web.bind.support.DefaultDataBinderFactory;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolverComposite;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Public IDs in the requests of Spring MVC. */
public final class WebMvcBinding extends PublicIdBinding {

    public WebMvcBinding(ApplicationContext context, PublicIds publicIds) {
        super(context, publicIds);
    }

    @Override
    void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        handlers.forEach(handler -> ControllerCheck.check(handler, StringIdAdvice::covers));
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            adapter.setWebBindingInitializer(initializerOver(adapter.getWebBindingInitializer(), handlers));
            List<HandlerMethodArgumentResolver> resolvers =
                    new ArrayList<>(Objects.requireNonNull(adapter.getArgumentResolvers()));
            resolvers.add(
                    0, new PublicIdArguments(resolvers, conversionsOver(DefaultConversionService.getSharedInstance())));
            adapter.setArgumentResolvers(resolvers);
        }
    }

    /**
     * Gives a {@link PublicId} argument in Spring MVC a binder of its own. On the application's binder, a property editor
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
            return new TypeDescriptor(parameter).hasAnnotation(PublicId.class) && others.supportsParameter(parameter);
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
