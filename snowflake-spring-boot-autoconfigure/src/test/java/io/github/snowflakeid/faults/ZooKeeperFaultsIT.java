package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.StoreServer;
import io.github.snowflakeid.testing.ZooKeeperServer;

class ZooKeeperFaultsIT extends StoreFaults {

    @Override
    StoreServer startServer() {
        return new ZooKeeperServer();
    }
}
