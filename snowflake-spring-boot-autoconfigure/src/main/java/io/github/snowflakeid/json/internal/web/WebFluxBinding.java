package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.support.HandlerFunctionAdapter;
import org.springframework.web.reactive.function.server.support.RouterFunctionMapping;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** IDs in the requests of WebFlux. As a handler adapter it comes before Spring's own for functional endpoints. */
public final class WebFluxBinding extends PublicIdBinding implements HandlerAdapter, Ordered {
    private volatile boolean wrapsRequests;

    public WebFluxBinding(ApplicationContext context, PublicIds publicIds, BooleanSupplier idsInUse) {
        super(context, publicIds, idsInUse);
    }

    @Override
    void install(ApplicationContext context) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        handlers.forEach(ControllerCheck::check);
        if (context.getBeansOfType(RouterFunctionMapping.class).values().stream()
                .anyMatch(mapping -> mapping.getRouterFunction() != null)) {
            wrapsRequests = idsInUse.getAsBoolean();
        }
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            adapter.setWebBindingInitializer(initializerOver(context, adapter.getWebBindingInitializer(), handlers));
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return wrapsRequests && handler instanceof HandlerFunction;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        ServerRequest request = exchange.getRequiredAttribute(RouterFunctions.REQUEST_ATTRIBUTE);
        exchange.getAttributes()
                .put(
                        RouterFunctions.REQUEST_ATTRIBUTE,
                        FunctionalRequests.binding(ServerRequest.class, request, publicIds));
        return new HandlerFunctionAdapter().handle(exchange, handler);
    }
}
