package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.SqlErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.Arrays;
import java.util.Objects;

/**
 * What the supported databases mean by their SQL states, and the fix for each. SQLite has no states, and names its
 * errors in the message.
 */
final class JdbcFailures {

    private static final int HSQLDB_NOT_FOUND = -5501;
    private static final int MYSQL_TOO_MANY_USER_CONNECTIONS = 1203;
    private static final int MYSQL_USER_LIMIT_REACHED = 1226;

    /** MySQL pretends that an unknown user has one of its login plug-ins, and may pick one that is switched off. */
    private static final int MYSQL_PLUGIN_NOT_LOADED = 1524;

    private static final int SQL_SERVER_INVALID_OBJECT = 208;

    private JdbcFailures() {}

    static RuntimeException explain(String problem, SQLException e, String ddl) {
        return new Diagnosis(problem, e)
                .temporaryIf(
                        e instanceof UnacknowledgedWrite,
                        "Check that the standby is running and keeps up (pg_stat_replication on PostgreSQL), and that"
                                + " the database is not overloaded.")
                .temporaryIf(
                        isUserLimit(e),
                        "The database user is at a limit such as max_user_connections. Raise it, or make the"
                                + " connection pools smaller.")
                // A replica may be about to be promoted.
                .temporaryIf(
                        SqlErrors.isReadOnly(e),
                        "The database or the connection is read-only. Point the DataSource at the primary server, or"
                                + " mark one that can write with @SnowflakeDataSource.")
                // A prepared statement already exists or is gone, because the session changed under the driver.
                .permanentIf(
                        startsWith(e, "42P05", "26000"),
                        "A pooler such as PgBouncer in transaction mode shares the server's prepared statements among"
                                + " clients. Add prepareThreshold=0 to the JDBC URL.")
                .permanentIf(
                        says(e, "unsupported startup parameter"),
                        "PgBouncer refuses a parameter that the driver sends. Add it to ignore_startup_parameters in"
                                + " pgbouncer.ini.")
                // These are a wrong login, a missing right, or a table or schema that is not what we expect.
                .permanentIf(
                        startsWith(e, "28", "42", "90079") || hasCode(e, MYSQL_PLUGIN_NOT_LOADED),
                        "Check the database login, that it may SELECT, INSERT and UPDATE there, and that the table is: "
                                + ddl + ";")
                .temporaryIf(
                        isOutOfReach(e),
                        "Check that the database is running and its connection pool has room. If callers can hold all of that pool, give the store one of its own with @SnowflakeDataSource.")
                .otherwise(Diagnosis.UNKNOWN);
    }

    /** ShardingSphere hides a table that has no rule, and may say so with an unchecked exception. */
    static boolean isHiddenBySharding(Exception e) {
        return Causes.of(e)
                .anyMatch(each -> each.getClass()
                        .getName()
                        .matches("org\\.apache\\.shardingsphere\\..*\\.TableNot(Found|Exists)Exception"));
    }

    /** A broken connection, a shutdown, a time-out, or no room for another connection. */
    private static boolean isOutOfReach(SQLException e) {
        return startsWith(e, "08", "57", "53300", "70100", "90067")
                || e instanceof SQLTransientConnectionException
                || e instanceof SQLNonTransientConnectionException
                || e instanceof SQLTimeoutException
                || Causes.include(e, IOException.class);
    }

    /** Derby reports a missing schema until the user's first table creates it. */
    static boolean isMissingTable(SQLException e) {
        return startsWith(e, "42P01", "42S02", "42S03", "42S04", "42X05", "42Y07")
                || hasCode(e, HSQLDB_NOT_FOUND)
                || (startsWith(e, "S0002") && hasCode(e, SQL_SERVER_INVALID_OBJECT))
                || (says(e, "[SQLITE_ERROR]") && says(e, "no such table"));
    }

    /** A duplicate key, a serialization failure or H2's concurrent update: the write was certainly not applied. */
    static boolean isLostRace(SQLException e) {
        return startsWith(e, "23505", "23000", "40001", "90131") || says(e, "[SQLITE_CONSTRAINT_PRIMARYKEY]");
    }

    /** MySQL gives these the state of a syntax error. */
    static boolean isUserLimit(SQLException e) {
        return startsWith(e, "42000")
                && (hasCode(e, MYSQL_TOO_MANY_USER_CONNECTIONS) || hasCode(e, MYSQL_USER_LIMIT_REACHED));
    }

    private static boolean startsWith(SQLException e, String... states) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        return Arrays.stream(states).anyMatch(state::startsWith);
    }

    /** A pool that times out wraps the driver's last failure, so the causes count too. */
    private static boolean hasCode(SQLException e, int code) {
        return Causes.of(e).anyMatch(each -> each instanceof SQLException sql && sql.getErrorCode() == code);
    }

    private static boolean says(SQLException e, String text) {
        return Causes.of(e).anyMatch(each -> String.valueOf(each.getMessage()).contains(text));
    }
}
