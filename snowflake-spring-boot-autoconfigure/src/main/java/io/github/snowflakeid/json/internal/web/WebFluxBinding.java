package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;

/** Public IDs in the requests of WebFlux. */
public final class WebFluxBinding extends PublicIdBinding {

    public WebFluxBinding(ApplicationContext context, PublicIds publicIds) {
        super(context, publicIds);
    }

    @Override
    void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        handlers.forEach(handler -> ControllerCheck.check(handler, type -> false));
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            adapter.setWebBindingInitializer(initializerOver(adapter.getWebBindingInitializer(), handlers));
        }
    }
}
