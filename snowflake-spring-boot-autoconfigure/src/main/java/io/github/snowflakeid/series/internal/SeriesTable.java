package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.DatabasePopulatorUtils;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The table {@code snowflake_series}, and the databases that can hold it. */
public final class SeriesTable {

    public static final String DDL = "io/github/snowflakeid/series/schema.sql";

    enum Dialect {
        POSTGRESQL,
        MYSQL,
        H2;

        static Dialect of(Connection connection) throws SQLException {
            String product = connection.getMetaData().getDatabaseProductName();
            return switch (product) {
                case "PostgreSQL" -> POSTGRESQL;
                case "MySQL", "MariaDB" -> MYSQL;
                case "H2" -> H2;
                default ->
                    throw new SettingException(
                            "A series cannot be kept in " + Messages.quote(product) + ".",
                            "Use PostgreSQL, MySQL, MariaDB or H2, or a counter if gaps are acceptable.");
            };
        }
    }

    private SeriesTable() {}

    /** It refuses a database that cannot hold a series. */
    public static boolean exists(DataSource dataSource) {
        JdbcTemplate sql = new JdbcTemplate(dataSource);
        sql.execute((ConnectionCallback<Dialect>) Dialect::of);
        try {
            sql.execute("SELECT last_number FROM snowflake_series WHERE 1 = 0");
            return true;
        } catch (BadSqlGrammarException missing) {
            return false;
        }
    }

    /** Creates the table if that is allowed, and refuses if it is then missing. */
    public static void require(DataSource dataSource, boolean create) {
        if (exists(dataSource)) {
            return;
        }
        RuntimeException refused = null;
        try {
            if (create) {
                DatabasePopulatorUtils.execute(new ResourceDatabasePopulator(resource()), dataSource);
            }
        } catch (DataAccessException e) {
            // PostgreSQL fails the losers of a race, even with IF NOT EXISTS.
            refused = e;
        }
        if (!exists(dataSource)) {
            throw refused == null
                    ? new MissingTableException("A series needs the table snowflake_series.", ddl())
                    : new MissingTableException(
                                    "A series needs the table snowflake_series: " + Messages.causes(refused) + ".",
                                    ddl())
                            .because(refused);
        }
    }

    static String ddl() {
        try {
            return resource()
                    .getContentAsString(StandardCharsets.UTF_8)
                    .replaceAll("\\s+", " ")
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + DDL, e);
        }
    }

    private static ClassPathResource resource() {
        return new ClassPathResource(DDL, SeriesTable.class.getClassLoader());
    }
}
