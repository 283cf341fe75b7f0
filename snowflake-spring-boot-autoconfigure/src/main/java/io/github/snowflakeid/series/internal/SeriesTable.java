package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.DatabasePopulatorUtils;

/** The table {@code snowflake_series}, and the databases that can hold it. */
public final class SeriesTable {

    public static final String DDL = "io/github/snowflakeid/series/schema.sql";

    /** A scope whose view chose a reset does not follow the declared one. */
    private static final String OTHER_RULE = "SELECT s.reset_rule FROM snowflake_series s WHERE s.series_name = ?"
            + " AND s.reset_rule <> ? AND NOT EXISTS (SELECT 1 FROM snowflake_series o WHERE o.series_name = s.series_name"
            + " AND o.scope_key = s.scope_key AND (o.reset_rule = ? OR o.period_key = ?)) LIMIT 1";

    private static final String ENGINE_WITHOUT_ROLLBACK = "SELECT t.engine FROM information_schema.tables t"
            + " JOIN information_schema.engines e ON e.engine = t.engine WHERE t.table_schema = DATABASE()"
            + " AND t.table_name = 'snowflake_series' AND e.transactions <> 'YES'";

    private SeriesTable() {}

    /** It refuses a database that cannot hold a series. */
    public static boolean exists(DataSource dataSource) {
        Dialect dialect = dialectOf(dataSource);
        JdbcTemplate sql = dialect.template(dataSource);
        try {
            sql.execute("SELECT last_number FROM snowflake_series WHERE 1 = 0");
        } catch (BadSqlGrammarException missing) {
            return false;
        }
        if (dialect.isMySqlOrMariaDb()) {
            List<String> engine = sql.queryForList(ENGINE_WITHOUT_ROLLBACK, String.class);
            if (!engine.isEmpty()) {
                throw new SettingException(
                        "The table snowflake_series has the engine " + Messages.quote(engine.get(0))
                                + ", which cannot roll back, so its numbers would repeat.",
                        "Run: ALTER TABLE snowflake_series ENGINE=InnoDB. The documents' table needs that engine too.");
            }
        }
        return true;
    }

    /** Creates the table if that is allowed, and refuses if it is then missing. */
    public static void require(DataSource dataSource, boolean create) {
        if (exists(dataSource)) {
            return;
        }
        RuntimeException refused = null;
        try {
            if (create) {
                DatabasePopulatorUtils.execute(SeriesTable::create, dataSource);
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

    /** Spring's runner of scripts would drop the comment that names MySQL's engine. */
    private static void create(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (Dialect.of(connection).needsTimeOut()) {
                statement.setQueryTimeout(Dialect.WAIT_SECONDS);
            }
            statement.execute(ddl().replace(";", ""));
        }
    }

    static void requireSameRule(DataSource dataSource, SeriesSettings settings, String rule) {
        List<String> other = dialectOf(dataSource)
                .template(dataSource)
                .queryForList(OTHER_RULE, String.class, settings.storedName, rule, rule, Numbering.OWN_RULE);
        if (!other.isEmpty()) {
            throw changedRule(settings, other.get(0), rule);
        }
    }

    private static Dialect dialectOf(DataSource dataSource) {
        return Objects.requireNonNull(new JdbcTemplate(dataSource).execute((ConnectionCallback<Dialect>) Dialect::of));
    }

    static SettingException changedRule(SeriesSettings settings, String stored, String rule) {
        return new SettingException(
                settings.title + " has been used with the reset " + Messages.quote(stored) + ", and now has " + rule
                        + ", so its numbers would begin again.",
                "Set reset and year-starts back, or give the series another name and a format that differs.");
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
