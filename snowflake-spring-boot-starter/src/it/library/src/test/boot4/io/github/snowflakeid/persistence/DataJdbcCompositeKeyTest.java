package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.DataJdbc;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.data.annotation.Id;

/** Spring Data JDBC has composite keys from version 4. */
class DataJdbcCompositeKeyTest {

    record TicketKey(String tenant, @SnowflakeId Long serial) {}

    record Ticket(@Id TicketKey key, String text) {}

    @Test
    void theAnnotatedPartIsFilledAndThenKept(@TempDir Path directory) {
        String schema =
                "create table ticket (tenant varchar(9), serial bigint, text varchar(9), primary key (tenant, serial))";
        DataJdbc.run(directory, schema, (template, jdbc) -> {
            TicketKey key = template.insert(new Ticket(new TicketKey("acme", null), "new"))
                    .key();
            template.save(new Ticket(key, "changed"));

            assertThat(key.tenant()).isEqualTo("acme");
            assertThat(key.serial()).isGreaterThan(1L << 32);
            assertThat(template.findAll(Ticket.class)).containsExactly(new Ticket(key, "changed"));
        });
    }
}
