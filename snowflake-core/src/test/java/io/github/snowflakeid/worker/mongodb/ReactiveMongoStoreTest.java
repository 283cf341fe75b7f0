package io.github.snowflakeid.worker.mongodb;

import io.github.snowflakeid.testing.FurtherFlavour;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** A standalone server, through the reactive driver. */
@Tag("full")
@ExtendWith(FurtherFlavour.class)
class ReactiveMongoStoreTest extends MongoStoreTest {

    @Override
    Driver driver() {
        return Driver.REACTIVE;
    }
}
