package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The statements on the rows of one series, scope and reset. Each row is named by its period key. */
final class SeriesRows {

    /** The value of a row that does not exist. */
    static final long NONE = -1;

    private static final int MYSQL_RECORD_CHANGED = 1020;
    private static final int MYSQL_LOCK_WAIT_TIMEOUT = 1205;
    private static final int MARIADB_STATEMENT_TIMEOUT = 1969;
    private static final String POSTGRESQL_LOCK_NOT_AVAILABLE = "55P03";

    private static final String WHERE =
            " WHERE series_name = ? AND scope_key = ? AND reset_rule = ? AND period_key = ?";
    private static final String SELECT = "SELECT last_number FROM snowflake_series" + WHERE;
    private static final String ADD = "UPDATE snowflake_series SET last_number = last_number + ?" + WHERE;
    private static final String INSERT =
            "INSERT INTO snowflake_series (last_number, series_name, scope_key, reset_rule, period_key) VALUES (?, ?, ?, ?, ?)";
    private static final String UPSERT = INSERT + " ON DUPLICATE KEY UPDATE last_number = last_number + ?";

    private static final String IN_OWN_SCHEMA =
            "to_regclass(quote_ident(current_schema()) || '.snowflake_series') IS NOT NULL";
    private static final String ADD_RETURNING = ADD + " RETURNING last_number";
    private static final String ADD_IN_OWN_SCHEMA = ADD + " AND " + IN_OWN_SCHEMA + " RETURNING last_number";

    private final SeriesSettings settings;
    private final @Nullable OpenTransaction transaction;
    private final DataSource database;
    private final JdbcTemplate sql;
    private final Dialect dialect;
    private final boolean needsOwnSchema;
    private final String name;
    private final String scope;
    private final String rule;

    SeriesRows(
            SeriesSettings settings,
            View view,
            DataSource database,
            @Nullable OpenTransaction transaction,
            boolean mayMixTenants) {
        this.settings = settings;
        this.database = database;
        this.transaction = transaction;
        name = settings.storedName;
        scope = view.scope.stored();
        rule = view.storedRule();
        Connection connection = DataSourceUtils.getConnection(database);
        try {
            dialect = Dialect.of(connection);
            if (transaction != null && connection.getAutoCommit()) {
                throw OpenTransaction.refusal(
                        settings.title + " was called on a connection that commits each statement by itself.",
                        "Call it before the commit, and not in a Hibernate listener that runs after it.");
            }
        } catch (SQLException e) {
            throw new DataAccessResourceFailureException("The connection of the series is broken.", e);
        } finally {
            DataSourceUtils.releaseConnection(connection, database);
        }
        needsOwnSchema = mayMixTenants && dialect == Dialect.POSTGRESQL;
        sql = dialect.template(database);
    }

    /** Locks the row, adds the count, and returns the value that it had. A missing row is created as if it held NONE. */
    long add(String period, long count) {
        return run(() -> addAndGet(period, count)) - count;
    }

    /** Changes a row that {@link #add} has locked. */
    void set(String period, long value) {
        run(() -> value == NONE
                ? sql.update("DELETE FROM snowflake_series" + WHERE, name, scope, rule, period)
                : sql.update("UPDATE snowflake_series SET last_number = ?" + WHERE, value, name, scope, rule, period));
    }

    long read(String period) {
        return run(() -> {
            requireOwnSchema();
            return value(SELECT, name, scope, rule, period);
        });
    }

    /** The resets of this scope's other rows. */
    List<String> rulesBeside(String period) {
        return run(() -> sql.queryForList(
                "SELECT reset_rule FROM snowflake_series WHERE series_name = ? AND scope_key = ? AND (reset_rule <> ? OR period_key <> ?) GROUP BY reset_rule",
                String.class,
                name,
                scope,
                rule,
                period));
    }

    private long addAndGet(String period, long count) {
        if (dialect.isMySqlOrMariaDb()) {
            // An update of a missing row would lock the gap, and two inserts into it would deadlock.
            sql.update(
                    dialect == Dialect.MYSQL ? UPSERT : upsertPastSnapshot(),
                    NONE + count,
                    name,
                    scope,
                    rule,
                    period,
                    count);
            return value(SELECT, name, scope, rule, period);
        }
        // A rival may create the row first, and another may be refused and delete the one that it created.
        for (int attempt = 0; attempt < 3; attempt++) {
            long raised = update(period, count);
            if (raised != NONE) {
                return raised;
            }
            requireOwnSchema();
            if (insert(period, NONE + count)) {
                return NONE + count;
            }
        }
        throw new CannotAcquireLockException(Messages.of(
                settings.title + " was begun by a transaction that this one cannot see.",
                "Run this transaction again."));
    }

    /**
     * The statement adds to the row's latest value, so a snapshot that is older than the row cannot mislead it. It names
     * the time-out itself, because its settings replace those in which MariaDB's driver sends one.
     */
    private String upsertPastSnapshot() {
        int seconds = TransactionSynchronizationManager.getResource(database) instanceof ConnectionHolder holder
                        && holder.hasTimeout()
                ? holder.getTimeToLiveInSeconds()
                : Dialect.WAIT_SECONDS;
        return "/*M! SET STATEMENT innodb_snapshot_isolation=OFF, max_statement_time=" + seconds + " FOR */ " + UPSERT;
    }

    private long update(String period, long count) {
        if (dialect == Dialect.POSTGRESQL) {
            return value(needsOwnSchema ? ADD_IN_OWN_SCHEMA : ADD_RETURNING, count, name, scope, rule, period);
        }
        return sql.update(ADD, count, name, scope, rule, period) == 1 ? value(SELECT, name, scope, rule, period) : NONE;
    }

    private boolean insert(String period, long value) {
        // A failed insert would abort a transaction of PostgreSQL.
        String statement = dialect == Dialect.POSTGRESQL ? INSERT + " ON CONFLICT DO NOTHING" : INSERT;
        try {
            return sql.update(statement, value, name, scope, rule, period) == 1;
        } catch (DuplicateKeyException rivalWasFirst) {
            return false;
        }
    }

    private void requireOwnSchema() {
        if (needsOwnSchema && !Boolean.TRUE.equals(sql.queryForObject("SELECT " + IN_OWN_SCHEMA, Boolean.class))) {
            throw Tenants.tableInAnotherSchema(settings);
        }
    }

    private long value(String query, Object... values) {
        List<Long> found = sql.query(query, (row, index) -> row.getLong(1), values);
        return found.isEmpty() ? NONE : found.get(0);
    }

    private <T> T run(Supplier<T> statements) {
        try {
            return statements.get();
        } catch (BadSqlGrammarException e) {
            throw forbidCommit(new InvalidDataAccessResourceUsageException(
                    Messages.of(
                            settings.title + " cannot use its table: " + Messages.causes(e.getMostSpecificCause())
                                    + ".",
                            "See that this database has it, and that the user may write to it: " + SeriesTable.ddl()),
                    e));
        } catch (DataAccessException e) {
            throw forbidCommit(
                    e instanceof UncategorizedSQLException
                                    && e.getCause() instanceof SQLException cause
                                    && isConflict(cause)
                            ? new CannotAcquireLockException(
                                    Messages.of(
                                            settings.title + " met another writer: " + Messages.causes(cause) + ".",
                                            "Run this transaction again."),
                                    cause)
                            : e);
        } catch (TransactionTimedOutException e) {
            // Spring throws this between two statements, and JPA would still commit the first.
            throw forbidCommit(e);
        }
    }

    private static boolean isConflict(SQLException e) {
        return POSTGRESQL_LOCK_NOT_AVAILABLE.equals(e.getSQLState())
                || e.getErrorCode() == MYSQL_LOCK_WAIT_TIMEOUT
                || e.getErrorCode() == MARIADB_STATEMENT_TIMEOUT
                || e.getErrorCode() == MYSQL_RECORD_CHANGED;
    }

    /** A statement that timed out may have run, and a deadlock has silently taken back the transaction's earlier numbers. */
    private RuntimeException forbidCommit(RuntimeException failure) {
        if (transaction != null) {
            Runnable refusal = () -> {
                throw new IllegalStateException(
                        Messages.of(
                                settings.title
                                        + " failed in this transaction, so a commit could leave a gap or a repeat.",
                                "Let its exception end the transaction, and run the whole transaction again."),
                        failure);
            };
            if (dialect == Dialect.POSTGRESQL) {
                // A rollback to an earlier savepoint takes back the failed statement, and this refusal with it.
                transaction.beforeCommit(refusal);
            } else {
                // In these databases a deadlock ends the whole transaction, so a rollback to a savepoint mends nothing.
                transaction.beforeAnyCommit(refusal);
            }
        }
        return failure;
    }
}
