package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the transaction in which a number can be taken, and taken back. */
final class CallersTransaction {

    private CallersTransaction() {}

    /** The {@code DataSource} whose connection the present transaction will commit or roll back. */
    static DataSource dataSource(String title) {
        // Synchronization ends before the listeners that run after a commit.
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            throw refusal(
                    title + " was called outside a transaction, where its number could not be taken back.",
                    "Call it in the @Transactional method that writes the document.");
        }
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw refusal(
                    title + " was called in a read-only transaction.",
                    "Call it in the transaction that writes the document.");
        }
        List<DataSource> found = new ArrayList<>();
        TransactionSynchronizationManager.getResourceMap().forEach((key, resource) -> {
            if (key instanceof DataSource dataSource
                    && resource instanceof ConnectionHolder holder
                    && isManaged(dataSource, holder)) {
                found.add(dataSource);
            }
        });
        if (found.size() != 1) {
            throw refusal(
                    title + " was called in a transaction on " + found.size() + " DataSources, and needs exactly one.",
                    "Use one JdbcTransactionManager or JpaTransactionManager, that of the document's database. JTA is not supported.");
        }
        return found.get(0);
    }

    /** A connection that was merely used during another resource's transaction is bound too, but nobody commits it. */
    private static boolean isManaged(DataSource dataSource, ConnectionHolder holder) {
        ConnectionHandle handle = holder.getConnectionHandle();
        boolean ofJpa = handle != null && !(handle instanceof SimpleConnectionHandle);
        return ofJpa || new Probe(dataSource).seesTransaction();
    }

    private static IllegalTransactionStateException refusal(String problem, String fix) {
        return new IllegalTransactionStateException(Messages.of(problem, fix));
    }

    /** Only a transaction manager may ask a holder whether it belongs to a JDBC transaction. */
    private static final class Probe extends DataSourceTransactionManager {

        private static final long serialVersionUID = 1L;

        Probe(DataSource dataSource) {
            super(dataSource);
        }

        boolean seesTransaction() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
