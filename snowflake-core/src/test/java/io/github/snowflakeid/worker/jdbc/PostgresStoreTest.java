package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Database;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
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

    @Test
    @Tag("full")
    void pgBouncerWithPreparedStatementsIsNamedAndTheAdviceWorks() {
        try (Database pooler = database.pgBouncer("ignore_startup_parameters = extra_float_digits");
                HikariDataSource first = Database.pool(pooler.url());
                HikariDataSource second = Database.pool(pooler.url());
                HikariDataSource advised = Database.pool(pooler.url() + "&prepareThreshold=0")) {
            readOftenEnoughToPrepare(first);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> readOftenEnoughToPrepare(second))
                    .withMessageContainingAll("PgBouncer", "prepareThreshold=0");

            readOftenEnoughToPrepare(advised);
            try (SnowflakeGenerator generator =
                    pool(1).strategy(new JdbcMarkStore(advised, "pooled", true)).build()) {
                assertThat(generator.nextId()).isPositive();
            }
        }
    }

    @Test
    @Tag("full")
    void aParameterThatPgBouncerRefusesIsNamed() {
        try (Database pooler = database.pgBouncer();
                HikariDataSource refused = Database.pool(pooler.url() + "&currentSchema=public")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(pool(1).strategy(new JdbcMarkStore(refused, "pooled", true))::build)
                    .withMessageContainingAll("PgBouncer", "ignore_startup_parameters");
        }
    }

    private void readOftenEnoughToPrepare(DataSource through) {
        MarkStore pooled = new JdbcMarkStore(through, "pooled", true);
        for (int i = 0; i < 10; i++) {
            pooled.readAll(namespace);
        }
    }

    @Override
    String readOnlySession() {
        return "SET default_transaction_read_only = on";
    }
}
