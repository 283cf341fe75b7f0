package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.json.PublicId;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** What a customer sees of an order: its public ID, which tells neither the time nor the volume. */
@RestController
class ReceiptController {

    record Receipt(@PublicId("ord") long id, String item) {}

    private final Purchases purchases;

    ReceiptController(Purchases purchases) {
        this.purchases = purchases;
    }

    @GetMapping("/receipts/{id}")
    ResponseEntity<Receipt> receipt(@PathVariable @PublicId("ord") long id) {
        return ResponseEntity.of(purchases.findById(id).map(purchase -> new Receipt(purchase.id, purchase.item)));
    }
}
