package io.github.snowflakeid.worker.mongodb;

/** A standalone server, through the reactive driver. */
class ReactiveMongoStoreTest extends MongoStoreTest {

    @Override
    Driver driver() {
        return Driver.REACTIVE;
    }
}
