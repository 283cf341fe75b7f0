package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.StoreServer;

class RedisFaultsIT extends StoreFaults {

    @Override
    StoreServer startServer() {
        return new RedisServer();
    }
}
