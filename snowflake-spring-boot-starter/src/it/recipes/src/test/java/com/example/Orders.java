package com.example;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import java.net.URI;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record Orders(PublicIds publicIds) {
    record Order(@PublicId("ord") long id) {}

    @PutMapping("/orders/{id}")
    ResponseEntity<Order> put(@PathVariable @PublicId("ord") long id) {
        URI location = URI.create("/orders/" + publicIds.encode("ord", id));
        return ResponseEntity.created(location).body(new Order(id));
    }
}
