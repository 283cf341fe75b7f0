package com.example;

import com.example.JavaRoads.Key;
import com.example.JavaRoads.Line;
import com.example.JavaRoads.Order;
import com.example.JavaRoads.OrderId;
import io.github.snowflakeid.json.PublicId;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.validation.BindException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** The roads of Spring MVC alone. The clients call this same application. */
@RestController
@EnableFeignClients(clients = ServletRoads.Feign.class)
class ServletRoads {
    interface Exchange {
        @GetExchange("/orders/{id}")
        String one(@PathVariable @PublicId("ord") long id);

        @GetExchange("/orders")
        String many(@RequestParam @OrderId List<Long> id);

        @GetExchange("/typed/{id}/{line}")
        String typed(@PathVariable Key id, @PathVariable Line line);
    }

    @FeignClient(name = "self", url = "http://127.0.0.1:${server.port}")
    interface Feign {
        @GetMapping("/orders/{id}")
        Order one(@PathVariable @PublicId("ord") long id);

        @GetMapping("/orders")
        List<Order> many(@RequestParam @OrderId List<Long> id);

        @GetMapping("/typed/{id}/{line}")
        String typed(@PathVariable Key id, @PathVariable Line line);

        @GetMapping("/typed")
        String typedList(@RequestParam List<Key> id);
    }

    @Autowired
    Exchange exchange;

    @Autowired
    Feign feign;

    @Bean
    static Exchange exchange(Environment environment) {
        RestClient client = RestClient.create("http://127.0.0.1:" + environment.getRequiredProperty("server.port"));
        return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
                .build()
                .createClient(Exchange.class);
    }

    @Bean
    static RouterFunction<ServerResponse> routes() {
        return RouterFunctions.route()
                .GET("/functional/{type}", request -> {
                    Class<?> form = JavaRoads.FORMS.get(request.pathVariable("type"));
                    try {
                        return ServerResponse.ok().body(request.bind(form));
                    } catch (BindException e) {
                        return ServerResponse.badRequest().build();
                    }
                })
                .build();
    }

    @GetMapping("/exchange/{id}")
    String exchange(@PathVariable @OrderId long id) {
        return exchange.one(id) + exchange.many(List.of(id, id));
    }

    @GetMapping("/typed-clients/{id}")
    String typedClients(@PathVariable Key id) {
        return exchange.typed(id, new Line(7)) + feign.typed(id, new Line(7)) + feign.typedList(List.of(id, id));
    }

    @GetMapping("/feign/{id}")
    List<Object> feign(@PathVariable @OrderId long id) {
        return List.of(feign.one(id), feign.many(List.of(id, id)));
    }
}
