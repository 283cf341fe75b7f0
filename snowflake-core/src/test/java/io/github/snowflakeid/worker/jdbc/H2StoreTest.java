package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.FurtherFlavour;
import io.github.snowflakeid.testing.Logs;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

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

    @Test
    void aWriteToAFileOutlivesAHalt(@TempDir Path directory) {
        DataSource file = new DriverManagerDataSource(
                "jdbc:h2:" + directory.resolve("db") + ";DB_CLOSE_DELAY=-1;WRITE_DELAY=60000");
        MarkStore onFile = new JdbcMarkStore(file, "marks", true);
        assertThat(onFile.compareAndSet("n", "k", null, "v")).isTrue();
        new JdbcTemplate(file).execute("SHUTDOWN IMMEDIATELY");
        assertThat(onFile.read("n", "k")).isEqualTo("v");
        new JdbcTemplate(file).execute("CREATE USER guest PASSWORD ''; GRANT ALL ON marks TO guest");
        try (Logs logs = new Logs()) {
            MarkStore asGuest = new JdbcMarkStore(
                    new DriverManagerDataSource("jdbc:h2:" + directory.resolve("db"), "guest", ""), "marks", false);
            assertThat(asGuest.compareAndSet("n", "k", "v", "w")).isTrue();
            assertThat(logs.warnings()).singleElement().asString().contains("WRITE_DELAY");
        }
        new JdbcTemplate(file).execute("SHUTDOWN");
    }

    @Test
    void anUnknownFailureShowsItsCauseAndDoesNotGuess() {
        assertThat(JdbcFailures.explain("It failed: odd.", new SQLException("odd", "XX123"), ""))
                .hasMessageContaining("odd")
                .hasMessageNotContaining("is running");
        assertThat(JdbcFailures.isMissingTable(new SQLException("Invalid object name", "S0002", 208)))
                .isTrue();
    }
}
