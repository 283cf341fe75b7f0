package io.github.snowflakeid.series.internal;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Tells {@link OpenTransaction} of each transaction that one of the application's managers begins. */
public final class TransactionWatch implements BeanPostProcessor {

    private static final Set<String> ENDINGS = Set.of("processCommit", "processRollback");

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractPlatformTransactionManager manager) {
            // The managers of JDBC, JPA and Hibernate have this method, and no type that they share declares it.
            Method getDataSource = ClassUtils.getMethodIfAvailable(manager.getClass(), "getDataSource");
            if (getDataSource != null) {
                ReflectionUtils.makeAccessible(getDataSource);
                manager.addListener(new Listener(manager, getDataSource));
            }
        }
        return bean;
    }

    private record Listener(Object manager, Method getDataSource) implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null
                    && transaction.isNewTransaction()
                    && TransactionSynchronizationManager.isSynchronizationActive()
                    && ReflectionUtils.invokeMethod(getDataSource, manager) instanceof DataSource dataSource) {
                Object holder = TransactionSynchronizationManager.getResource(dataSource);
                if (holder != null) {
                    OpenTransaction.follow(dataSource, holder, true);
                }
            }
        }

        /** The application's own callbacks have now run too, and may have taken numbers. */
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            OpenTransaction open = transaction.isNewTransaction() ? OpenTransaction.ifAny() : null;
            if (open != null && open.dataSource() == ReflectionUtils.invokeMethod(getDataSource, manager)) {
                open.beforeCommit(transaction.isReadOnly());
            }
        }
    }

    /**
     * A manager that is no bean tells nobody when it begins. Its transaction is known to be open only while no
     * transaction at all is ending on this thread.
     */
    static boolean isOpenThoughUnseen(DataSource dataSource, Object resource) {
        return resource instanceof ConnectionHolder holder
                && isManaged(dataSource, holder)
                && StackWalker.getInstance()
                        .walk(frames -> methodsOfManagers(frames).noneMatch(ENDINGS::contains));
    }

    /** Whether the innermost callback on this thread is one that runs before the commit of a transaction. */
    static boolean isInACallbackBeforeCommit() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && StackWalker.getInstance()
                        .walk(frames -> methodsOfManagers(frames)
                                .filter(method -> method.startsWith("trigger"))
                                .findFirst())
                        .filter("triggerBeforeCommit"::equals)
                        .isPresent();
    }

    private static Stream<String> methodsOfManagers(Stream<StackWalker.StackFrame> frames) {
        return frames.filter(frame -> frame.getClassName().equals(AbstractPlatformTransactionManager.class.getName()))
                .map(StackWalker.StackFrame::getMethodName);
    }

    /** A connection that was merely used during another resource's transaction is bound too, but nobody commits it. */
    private static boolean isManaged(DataSource dataSource, ConnectionHolder holder) {
        ConnectionHandle handle = holder.getConnectionHandle();
        boolean ofJpa = handle != null && !(handle instanceof SimpleConnectionHandle);
        return ofJpa || new Probe(dataSource).seesTransaction();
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
