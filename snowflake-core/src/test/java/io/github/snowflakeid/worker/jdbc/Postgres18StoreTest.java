package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class Postgres18StoreTest extends ServerStoreContract {

    @AutoClose
    static Database database;

    @BeforeAll
    static void start() {
        database = Database.postgres18();
        assertThat(database.sql().queryForObject("SHOW server_version", String.class))
                .startsWith("18.");
    }

    @Override
    Database database() {
        return database;
    }

    @Override
    String readOnlySession() {
        return "SET default_transaction_read_only = on";
    }

    @Test
    void tellsTheTimeInAnyZone() {
        assertTellsTheTimeAfter("SET TIME ZONE 'America/Denver'");
    }
}
