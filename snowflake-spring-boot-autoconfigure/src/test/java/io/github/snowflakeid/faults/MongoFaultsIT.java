package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.StoreServer;

class MongoFaultsIT extends StoreFaults {

    @Override
    StoreServer startServer() {
        return new MongoServer();
    }
}
