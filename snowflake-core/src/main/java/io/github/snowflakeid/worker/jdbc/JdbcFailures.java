package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.SettingException;
import java.sql.SQLException;

/** What to do about a statement that failed, and whether waiting can cure it. */
final class JdbcFailures {

    private JdbcFailures() {}

    static RuntimeException explain(String problem, SQLException e, String ddl) {
        if (e instanceof UnacknowledgedWrite) {
            return new WorkerUnavailableException(
                    problem,
                    "Check that the standby is running and keeps up (pg_stat_replication on PostgreSQL), and that the"
                            + " database is not overloaded.",
                    e);
        }
        if (SqlStates.isUserLimit(e)) {
            return new WorkerUnavailableException(
                    problem,
                    "The database user is at a limit such as max_user_connections. Raise it, or make the connection"
                            + " pools smaller.",
                    e);
        }
        if (SqlStates.isReadOnly(e)) {
            // A replica may be about to be promoted.
            return new WorkerUnavailableException(
                    problem,
                    "The database or the connection is read-only. Point the DataSource at the primary server, or mark"
                            + " one that can write with @SnowflakeDataSource.",
                    e);
        }
        if (SqlStates.isSharedSession(e)) {
            return permanent(
                    problem,
                    "A pooler such as PgBouncer in transaction mode shares the server's prepared statements among"
                            + " clients. Add prepareThreshold=0 to the JDBC URL.",
                    e);
        }
        if (SqlStates.isRefusedByPgBouncer(e)) {
            return permanent(
                    problem,
                    "PgBouncer refuses a parameter that the driver sends. Add it to ignore_startup_parameters in"
                            + " pgbouncer.ini.",
                    e);
        }
        if (SqlStates.isRefusal(e)) {
            return permanent(
                    problem,
                    "Check the database login, that it may SELECT, INSERT and UPDATE there, and that the table is: "
                            + ddl + ";",
                    e);
        }
        return new WorkerUnavailableException(
                problem, "Check that the database is running and its connection pool has room.", e);
    }

    private static RuntimeException permanent(String problem, String fix, SQLException e) {
        return new SettingException(problem, fix).because(e);
    }
}
