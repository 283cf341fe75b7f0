package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends ServerStoreContract {

    @AutoClose
    static Database database;

    @BeforeAll
    static void start() {
        database = Database.postgres();
    }

    @Override
    Database database() {
        return database;
    }

    @Test
    void tellsTheTimeInAnyZone() {
        assertTellsTheTimeAfter("SET TIME ZONE 'America/Denver'");
    }
}
