package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.PostgresServer;
import io.github.snowflakeid.testing.StoreServer;

class JdbcFaultsIT extends StoreFaults {

    @Override
    StoreServer startServer() {
        return new PostgresServer();
    }
}
