package com.example;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The roads that Spring MVC and WebFlux share. Each answers with the ID that it was given. */
@RestController
class JavaRoads {
    static final long ID = 653247040368672769L;

    @PublicId("ord")
    @Retention(RetentionPolicy.RUNTIME)
    @interface OrderId {}

    public record Order(@PublicId("ord") long id) {}

    @PublicId("ord")
    public record Key(long value) {}

    @JsonStringId
    public record Line(long value) {}

    public record Typed(Key id, Line line) {}

    record Composed(@OrderId long id) {}

    record Filter(List<Order> orders) {}

    record Reply<T>(long createdBy, long userId, T data) {}

    /** Only the field has the annotation. */
    public static final class Constructed {
        @PublicId("ord")
        public final long id;

        public Constructed(long id) {
            this.id = id;
        }
    }

    public static final class Form {
        @OrderId
        private long id;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }
    }

    static final Map<String, Class<?>> FORMS = Map.of("bean", Form.class, "record", Order.class, "typed", Typed.class);

    private final PublicIds publicIds;

    JavaRoads(PublicIds publicIds) {
        this.publicIds = publicIds;
    }

    @GetMapping("/orders/{id}")
    Order path(@PathVariable @PublicId("ord") long id) {
        return new Order(id);
    }

    @GetMapping("/orders")
    List<Order> list(@RequestParam @OrderId List<Long> id) {
        return id.stream().map(Order::new).toList();
    }

    @PostMapping("/orders")
    ResponseEntity<Order> create(@RequestBody Order order) {
        return ResponseEntity.created(URI.create("/orders/" + publicIds.encode("ord", order.id())))
                .body(order);
    }

    @PostMapping("/composed")
    Composed composed(@RequestBody Composed body) {
        return body;
    }

    @PostMapping("/built")
    Built built(@RequestBody Built body) {
        return body;
    }

    @GetMapping("/typed/{id}/{line}")
    Typed typedPath(@PathVariable Key id, @PathVariable Line line) {
        return new Typed(id, line);
    }

    @GetMapping("/typed")
    List<Key> typedList(@RequestParam List<Key> id) {
        return id;
    }

    @GetMapping("/typed-form")
    Typed typedForm(Typed form) {
        return form;
    }

    @PostMapping("/typed")
    Typed typedBody(@RequestBody Typed body) {
        return body;
    }

    @GetMapping("/constructed")
    Constructed constructed(Constructed form) {
        return form;
    }

    @GetMapping("/strings/undeclared")
    Reply<Map<String, Long>> undeclared() {
        return new Reply<>(ID, ID, Map.of("id", ID));
    }

    @GetMapping("/strings/one")
    @JsonStringId
    Mono<Long> one() {
        return Mono.just(ID);
    }

    @GetMapping("/strings/many")
    @JsonStringId
    ResponseEntity<List<Long>> many() {
        return ResponseEntity.ok(List.of(ID));
    }

    @Controller
    static class GraphQl {
        @QueryMapping
        Order order(@Argument @PublicId("ord") long id) {
            return new Order(id);
        }

        @QueryMapping
        List<Composed> orders(@Argument @OrderId List<Long> ids) {
            return ids.stream().map(Composed::new).toList();
        }

        @QueryMapping
        Typed typed(@Argument Key id, @Argument Line line) {
            return new Typed(id, line);
        }

        @QueryMapping
        Order search(@Argument Filter filter) {
            return filter.orders().get(0);
        }

        @QueryMapping
        @PublicId("ord")
        Mono<Long> later(@Argument @PublicId("ord") long id) {
            return Mono.just(id);
        }
    }
}
