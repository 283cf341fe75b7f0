package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.SqlErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The jdbc strategy: one row per worker ID, in PostgreSQL, MySQL, MariaDB, H2, HSQLDB, Derby or SQLite.
 * The table's definition is the resource
 * {@code io/github/snowflakeid/worker/jdbc/schema.sql}.
 *
 * <p>Each statement borrows a connection and commits by itself, so give it a pool and not a single shared connection.
 */
public final class JdbcMarkStore implements MarkStore {

    private static final String IDENTIFIER = "[A-Za-z_][A-Za-z0-9_]{0,62}";
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    private final Statements statements;
    private final String table;
    private final boolean createTable;

    /**
     * Creates the store. It connects when a generator first uses it.
     *
     * @param dataSource stays yours to close, after the generator
     * @param tableName an unquoted identifier such as {@code snowflake_worker}, with an optional schema
     * @param createTable whether to create the table if it is missing
     * @throws IllegalArgumentException if the name is not an identifier
     */
    public JdbcMarkStore(DataSource dataSource, String tableName, boolean createTable) {
        if (!tableName.matches(IDENTIFIER + "(\\." + IDENTIFIER + ")?")) {
            throw new SettingException(
                    "jdbc.table-name",
                    tableName,
                    "not an identifier.",
                    "Use up to 63 letters, digits and underscores, with an optional schema and a dot before them.");
        }
        this.statements = new Statements(Objects.requireNonNull(dataSource, "dataSource"));
        this.table = tableName;
        this.createTable = createTable;
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        return onTable(() -> statements.query(
                "SELECT entry_key, entry_value FROM " + table + " WHERE namespace = ?", caseless(namespace)));
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        return onTable(() -> statements.query(
                        "SELECT entry_key, entry_value FROM " + table + " WHERE namespace = ? AND entry_key = ?",
                        caseless(namespace),
                        key))
                .get(key);
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        return onTable(() -> expected == null
                ? statements.writeOneRow(
                        "INSERT INTO " + table + " (namespace, entry_key, entry_value) VALUES (?, ?, ?)",
                        caseless(namespace),
                        key,
                        value)
                : statements.writeOneRow(
                        "UPDATE " + table
                                + " SET entry_value = ? WHERE namespace = ? AND entry_key = ? AND entry_value = ?",
                        value,
                        caseless(namespace),
                        key,
                        expected));
    }

    /** {@return the database's clock on PostgreSQL, MySQL, MariaDB and H2, and nothing on any other} */
    @Override
    public Optional<Instant> time() {
        try {
            return statements.time();
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    @Override
    public String description() {
        return toString();
    }

    @Override
    public String toString() {
        return "the table " + table + " (snowflake.jdbc.table-name)";
    }

    /** Stored format: {@code Orders} is {@code ^orders}, so that no collation can take it for {@code orders}. */
    private static String caseless(String namespace) {
        return CAPITAL.matcher(namespace).replaceAll("^$0").toLowerCase(Locale.ROOT);
    }

    private <T> T onTable(Work<T> work) {
        try {
            return pastSharding(work);
        } catch (SQLException e) {
            if (!createTable || !JdbcFailures.isMissingTable(e)) {
                throw explain(e, e);
            }
            SQLException notCreated = e;
            try {
                statements.writeOneRow(ddl());
            } catch (SQLException refused) {
                // Even with IF NOT EXISTS, PostgreSQL fails the losers of a race. The next statement tells.
                notCreated = refused;
            }
            try {
                return work.run();
            } catch (SQLException again) {
                throw explain(again, notCreated);
            }
        }
    }

    private <T> T pastSharding(Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException | RuntimeException e) {
            if (JdbcFailures.isHiddenBySharding(e)) {
                throw new SettingException(
                                "ShardingSphere does not know " + this + ": " + Messages.causes(e) + ".",
                                "List the table in a !SINGLE rule, or mark a DataSource that bypasses ShardingSphere with @SnowflakeDataSource."
                                        + " If the table is missing, create it: " + ddl() + ";")
                        .because(e);
            }
            throw e;
        }
    }

    private RuntimeException explain(SQLException e, SQLException whyMissing) {
        if (!JdbcFailures.isMissingTable(e)) {
            return explain(e);
        }
        if (SqlErrors.isReadOnly(whyMissing) || JdbcFailures.isUserLimit(whyMissing)) {
            return explain(whyMissing);
        }
        return new MissingTableException(
                        "snowflake.jdbc.table-name is " + Messages.quote(table) + ": there is no such table ("
                                + Messages.causes(whyMissing) + ").",
                        ddl() + ";")
                .because(e);
    }

    private RuntimeException explain(SQLException e) {
        return JdbcFailures.explain("Cannot use " + this + ": " + Messages.causes(e) + ".", e, ddl());
    }

    private String ddl() {
        try (InputStream in = Objects.requireNonNull(JdbcMarkStore.class.getResourceAsStream("schema.sql"))) {
            return statements
                    .dialect()
                    .adapt(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .replace(";", "")
                    .replaceAll("\\s+", " ")
                    .strip()
                    .replace("snowflake_worker", table);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read schema.sql from the starter's jar", e);
        }
    }

    private interface Work<T> {
        T run() throws SQLException;
    }
}
