package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;

/**
 * The row of one series, scope and period, as one call sees it. The row's lock is what keeps the series whole: the
 * statement that raises the number takes it, and only the end of the caller's transaction frees it.
 */
final class SeriesRow {

    /** It applies where the transaction has no time-out. H2 has a limit of its own, and would keep this one for good. */
    private static final int WAIT_SECONDS = 30;

    private static final String WHERE =
            " WHERE series_name = ? AND scope_key = ? AND reset_rule = ? AND period_key = ?";
    private static final String RAISE = "last_number = GREATEST(snowflake_series.last_number + ?, ?)";
    private static final String UPDATE = "UPDATE snowflake_series SET " + RAISE + WHERE;
    private static final String INSERT =
            "INSERT INTO snowflake_series (series_name, scope_key, reset_rule, period_key, last_number) VALUES (?, ?, ?, ?, ?)";
    private static final String RETURNING = " RETURNING last_number";
    private static final String ON_CONFLICT =
            " ON CONFLICT (series_name, scope_key, reset_rule, period_key) DO UPDATE SET " + RAISE;

    private final SeriesSettings settings;
    private final JdbcTemplate sql;
    private final SeriesTable.Dialect dialect;
    private final String name;
    private final String scope;
    private final String rule;
    private final String period;

    SeriesRow(SeriesSettings settings, DataSource dataSource, String scope, String period) {
        this.settings = settings;
        this.scope = scope;
        this.period = period;
        name = settings.storedName();
        rule = settings.storedRule();
        sql = new JdbcTemplate(dataSource);
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            dialect = SeriesTable.Dialect.of(connection);
        } catch (SQLException e) {
            throw new DataAccessResourceFailureException("The transaction's connection is broken.", e);
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
        sql.setQueryTimeout(dialect == SeriesTable.Dialect.H2 ? -1 : WAIT_SECONDS);
    }

    long next() {
        long number = raise(1, settings.start());
        if (number == settings.start()) {
            refuseIfTheResetChanged();
        }
        return number;
    }

    void raiseTo(long last) {
        raise(0, last);
    }

    /** Adds the step, makes the number at least the floor, and returns it. A new row begins at the floor. */
    private long raise(long step, long floor) {
        try {
            return switch (dialect) {
                case POSTGRESQL -> {
                    // A failed insert would abort the transaction. The update comes first only because it is faster.
                    List<Long> raised = sql.query(
                            UPDATE + RETURNING, (row, index) -> row.getLong(1), step, floor, name, scope, rule, period);
                    yield raised.isEmpty()
                            ? one(INSERT + ON_CONFLICT + RETURNING, name, scope, rule, period, floor, step, floor)
                            : raised.get(0);
                }
                case MYSQL -> {
                    // An update of a missing row would lock the gap, and two inserts into it would deadlock.
                    sql.update(
                            INSERT + " ON DUPLICATE KEY UPDATE " + RAISE,
                            name,
                            scope,
                            rule,
                            period,
                            floor,
                            step,
                            floor);
                    yield read();
                }
                case H2 -> {
                    if (!update(step, floor) && !insert(floor) && !update(step, floor)) {
                        throw new CannotAcquireLockException(Messages.of(
                                settings.title() + " was begun by a transaction that this one cannot see.",
                                "Run this transaction again."));
                    }
                    yield read();
                }
            };
        } catch (BadSqlGrammarException e) {
            throw new InvalidDataAccessResourceUsageException(
                    Messages.of(
                            settings.title() + " cannot use its table: " + Messages.causes(e.getMostSpecificCause())
                                    + ".",
                            "See that this database has it, and that the user may write to it: " + SeriesTable.ddl()),
                    e);
        }
    }

    private boolean update(long step, long floor) {
        return sql.update(UPDATE, step, floor, name, scope, rule, period) == 1;
    }

    private boolean insert(long floor) {
        try {
            return sql.update(INSERT, name, scope, rule, period, floor) == 1;
        } catch (DuplicateKeyException rivalWasFirst) {
            return false;
        }
    }

    private long read() {
        return one("SELECT last_number FROM snowflake_series" + WHERE, name, scope, rule, period);
    }

    private long one(String query, Object... values) {
        return Objects.requireNonNull(sql.queryForObject(query, Long.class, values));
    }

    /** Another reset takes the same dates' numbers from other rows, so it would begin again without a word. */
    private void refuseIfTheResetChanged() {
        List<String> rules = sql.queryForList(
                "SELECT reset_rule FROM snowflake_series WHERE series_name = ? AND scope_key = ? AND (reset_rule <> ? OR period_key <> ?) GROUP BY reset_rule",
                String.class,
                name,
                scope,
                rule,
                period);
        if (!rules.isEmpty() && !rules.contains(rule)) {
            // The caller may catch this and commit.
            sql.update("DELETE FROM snowflake_series" + WHERE, name, scope, rule, period);
            throw new SettingException(
                    settings.title() + " has been used with the reset " + Messages.quote(rules.get(0))
                            + ", and now has " + rule + ", so its numbers would begin again.",
                    "Set reset and year-starts back, or give the series another name and a format that differs.");
        }
    }
}
