package io.github.snowflakeid.json.internal;

import io.github.snowflakeid.PublicIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.context.ApplicationContext;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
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
            adapter.setWebBindingInitializer(reading(adapter.getWebBindingInitializer(), handlers));
            List<HandlerMethodArgumentResolver> resolvers =
                    new ArrayList<>(Objects.requireNonNull(adapter.getArgumentResolvers()));
            resolvers.add(0, new PublicIdArguments(resolvers, reading(DefaultConversionService.getSharedInstance())));
            adapter.setArgumentResolvers(resolvers);
        }
    }
}
