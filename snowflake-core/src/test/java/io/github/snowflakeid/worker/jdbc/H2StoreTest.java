package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.snowflakeid.testing.FurtherFlavour;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(FurtherFlavour.class)
class H2StoreTest extends JdbcStoreContract {

    @Override
    String url() {
        return "jdbc:h2:mem:" + namespace + ";IGNORECASE=TRUE";
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1st", "a b", "a.b.c", "\"a\"", "marks; DROP TABLE users", "marks--", "marks\n"})
    void aTableNameMustBeAnIdentifier(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new JdbcMarkStore(dataSource(), name, true))
                .withMessageContaining("snowflake.jdbc.table-name");
    }

    @Test
    void tellsTheTimeInAnyZone() {
        assertTellsTheTimeAfter("SET TIME ZONE '-07:00'");
    }
}
