package com.example;

import org.springframework.context.annotation.Bean;
import org.springframework.validation.BindException;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** The roads of WebFlux alone. */
class ReactiveRoads {
    @Bean
    static RouterFunction<ServerResponse> routes() {
        return RouterFunctions.route()
                .GET("/functional/{type}", request -> {
                    Class<?> form = JavaRoads.FORMS.get(request.pathVariable("type"));
                    return request.bind(form)
                            .flatMap(ServerResponse.ok()::bodyValue)
                            .onErrorResume(
                                    BindException.class,
                                    e -> ServerResponse.badRequest().build());
                })
                .build();
    }
}
