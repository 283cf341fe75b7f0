package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.PublicId;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
class OrderController {

    record NewOrder(@Nullable String item) {}

    /** The setting {@code snowflake.json.string-ids} writes {@code id} as a string. */
    record Order(long id, @PublicId("ord") long receipt, String item, Instant created, int worker) {}

    private final Purchases purchases;
    private final IdLayout layout;
    private final PublicIds publicIds;

    OrderController(Purchases purchases, IdLayout layout, PublicIds publicIds) {
        this.publicIds = publicIds;
        this.purchases = purchases;
        this.layout = layout;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    ResponseEntity<Order> create(@RequestBody NewOrder request) {
        String item = request.item();
        if (item == null || item.isBlank() || item.length() > 255) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Give an item of 1 to 255 characters.");
        }
        Order order = view(purchases.save(new Purchase(item)));
        return ResponseEntity.created(URI.create("/receipts/" + publicIds.encode("ord", order.id())))
                .body(order);
    }

    @GetMapping("/{id}")
    ResponseEntity<Order> find(@PathVariable long id) {
        return ResponseEntity.of(purchases.findById(id).map(this::view));
    }

    /** A time range is a range of keys, so it needs no other column or index. */
    @GetMapping
    List<Order> between(@RequestParam Instant from, @RequestParam Instant to) {
        return purchases.findByIdBetweenOrderById(layout.clampedMinIdAt(from), layout.clampedMaxIdAt(to)).stream()
                .map(this::view)
                .toList();
    }

    private Order view(Purchase purchase) {
        IdParts parts = layout.decode(purchase.id);
        return new Order(purchase.id, purchase.id, purchase.item, parts.timestamp(), parts.workerId());
    }
}
