package io.github.snowflakeid.worker.jdbc;

import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.Messages;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs each statement as a transaction of its own, with a time-out, and returns the connection as it was found. */
final class Statements {

    private static final int QUERY_SECONDS = 3;
    private static final int H2_ADMIN_REQUIRED = 90040;

    /** A query time-out needs the server's help; this one is for a server that has gone silent. */
    private static final int NETWORK_MILLIS = 5_000;

    /** A little under the time-out, since a driver's timer is coarser than ours. */
    private static final long MAY_BE_CANCELLED_NANOS = QUERY_SECONDS * 990_000_000L;

    private final DataSource dataSource;
    private volatile @Nullable Dialect dialect;
    private volatile boolean mayFlush = true;

    Statements(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** The first column of each row, mapped to its second. */
    Map<String, String> query(String sql, String... values) throws SQLException {
        return run(sql, values, statement -> {
            Map<String, String> entries = new HashMap<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    entries.put(rows.getString(1), rows.getString(2));
                }
            }
            return entries;
        });
    }

    Optional<Instant> time() throws SQLException {
        if (dialect == null) {
            try (Connection connection = dataSource.getConnection()) {
                dialect = Dialect.of(connection);
            }
        }
        Optional<String> sql = dialect().clockQuery();
        if (sql.isEmpty()) {
            return Optional.empty();
        }
        return run(sql.get(), new String[0], statement -> {
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? Optional.of(Instant.ofEpochMilli(rows.getLong(1))) : Optional.empty();
            }
        });
    }

    /** It is {@link Dialect#OTHER} until a connection has been made. */
    Dialect dialect() {
        Dialect known = dialect;
        return known == null ? Dialect.OTHER : known;
    }

    /** False if no row matched, or another writer was first. */
    boolean writeOneRow(String sql, String... values) throws SQLException {
        try {
            return run(sql, values, statement -> {
                boolean written = acknowledgedUpdate(statement) == 1;
                if (written && dialect == Dialect.H2) {
                    flush(statement.getConnection());
                }
                return written;
            });
        } catch (SQLException e) {
            if (JdbcFailures.isLostRace(e)) {
                return false;
            }
            throw e;
        }
    }

    /** H2 reports a commit up to half a second before it writes it to its file. */
    private void flush(Connection connection) throws SQLException {
        if (mayFlush) {
            try (Statement checkpoint = connection.createStatement()) {
                checkpoint.execute("CHECKPOINT");
            } catch (SQLException e) {
                if (e.getErrorCode() != H2_ADMIN_REQUIRED) {
                    throw e;
                }
                mayFlush = false;
                Log.DEFAULT.warn(Messages.of(
                        "H2 delays its writes, and this user may not flush them, so a crash can repeat numbers.",
                        "Connect as an administrator, or have one run SET WRITE_DELAY 0."));
            }
        }
    }

    /** The commit is part of the statement, whatever the pool's auto-commit setting, so this sees its outcome too. */
    private static int acknowledgedUpdate(PreparedStatement statement) throws SQLException {
        Connection connection = statement.getConnection();
        connection.clearWarnings();
        long start = System.nanoTime();
        int rows = statement.executeUpdate();
        long elapsed = System.nanoTime() - start;
        UnacknowledgedWrite.throwIfAmong(statement.getWarnings());
        UnacknowledgedWrite.throwIfAmong(connection.getWarnings());
        // A server may translate its warning, or be set to send none.
        if (elapsed >= MAY_BE_CANCELLED_NANOS) {
            throw new UnacknowledgedWrite("it lasted the whole time-out of " + QUERY_SECONDS + " s");
        }
        return rows;
    }

    // Each setting is a resource that is held only for its close(), which restores it.
    @SuppressWarnings("try")
    private <T> T run(String sql, String[] values, Execution<T> execution) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Undo network = limitNetwork(connection);
                Undo commit = commitEachStatement(connection);
                Undo isolation = readCommitted(connection);
                PreparedStatement statement = connection.prepareStatement(sql);
                Undo query = limitQuery(statement)) {
            for (int i = 0; i < values.length; i++) {
                statement.setString(i + 1, values[i]);
            }
            return execution.on(statement);
        }
    }

    private Undo limitNetwork(Connection connection) throws SQLException {
        if (dialect == null) {
            dialect = Dialect.of(connection);
        }
        if (!dialect().hasNetworkTimeout()) {
            return () -> {};
        }
        try {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            return () -> connection.setNetworkTimeout(Runnable::run, before);
        } catch (SQLFeatureNotSupportedException embedded) {
            return () -> {};
        }
    }

    private static Undo commitEachStatement(Connection connection) throws SQLException {
        boolean before = connection.getAutoCommit();
        connection.setAutoCommit(true);
        return () -> connection.setAutoCommit(before);
    }

    /** A dirty read could confirm a window whose write is then rolled back. */
    private static Undo readCommitted(Connection connection) throws SQLException {
        if (connection.getTransactionIsolation() != Connection.TRANSACTION_READ_UNCOMMITTED) {
            return () -> {};
        }
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return () -> connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    }

    /** H2 keeps a statement's time-out for the whole connection. */
    private static Undo limitQuery(Statement statement) throws SQLException {
        int before = statement.getQueryTimeout();
        statement.setQueryTimeout(QUERY_SECONDS);
        return () -> statement.setQueryTimeout(before);
    }

    private interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private interface Execution<T> {
        T on(PreparedStatement statement) throws SQLException;
    }
}
