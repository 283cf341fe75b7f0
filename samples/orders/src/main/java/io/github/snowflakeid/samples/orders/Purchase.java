package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** An order; SQL has reserved that word. */
@Entity
class Purchase {

    @Id
    @SnowflakeId
    long id;

    String item = "";

    Purchase() {}

    Purchase(String item) {
        this.item = item;
    }
}
