package io.github.snowflakeid.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** The few tests that start a server of their own still use the system's PostgreSQL. */
@Tag("full")
class IdSqlOnPostgres18Test extends IdSqlTest {

    @BeforeAll
    static void replaceTheServer() {
        server.close();
        server = Database.postgres18();
    }

    @BeforeEach
    void isOnVersion18() {
        assertThat(server.sql().queryForObject("SHOW server_version", String.class))
                .startsWith("18.");
    }
}
