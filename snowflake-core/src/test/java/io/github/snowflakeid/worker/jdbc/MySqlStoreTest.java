package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("full")
class MySqlStoreTest extends MySqlFamilyContract {

    @AutoClose
    static Database database;

    @BeforeAll
    static void start() {
        database = Database.mySql();
    }

    @Override
    Database database() {
        return database;
    }
}
