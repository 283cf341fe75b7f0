package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.persistence.internal.model.SeriesLedger;
import jakarta.transaction.Synchronization;
import java.util.List;
import java.util.function.Function;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PostDeleteEvent;
import org.hibernate.event.spi.PostDeleteEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PreUpdateEvent;
import org.hibernate.event.spi.PreUpdateEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells the ledger which numbered rows Hibernate inserts and deletes, and keeps a stored number through updates. */
final class HibernateSeries implements PostInsertEventListener, PreUpdateEventListener, PostDeleteEventListener {

    /** It has no state of its own, since it keeps its records in each transaction. */
    static final SeriesLedger LEDGER = new SeriesLedger(HibernateSeries::afterLastFlush);

    private final Function<Object, List<HibernateColumn>> columns;

    HibernateSeries(Function<Object, List<HibernateColumn>> columns) {
        this.columns = columns;
    }

    void listenTo(EventListenerRegistry listeners) {
        listeners.getEventListenerGroup(EventType.POST_INSERT).prependListener(this);
        listeners.getEventListenerGroup(EventType.PRE_UPDATE).prependListener(this);
        listeners.getEventListenerGroup(EventType.POST_DELETE).prependListener(this);
    }

    /** A session flushes inside its commit, after Spring's callbacks. A stateless session has written by then. */
    private static boolean afterLastFlush(Runnable check) {
        List<SharedSessionContractImplementor> sessions =
                TransactionSynchronizationManager.getResourceMap().values().stream()
                        .filter(EntityManagerHolder.class::isInstance)
                        .map(holder -> ((EntityManagerHolder) holder)
                                .getEntityManager()
                                .unwrap(SharedSessionContractImplementor.class))
                        .filter(SharedSessionContractImplementor::isTransactionInProgress)
                        .toList();
        sessions.forEach(session -> session.accessTransaction().registerSynchronization(new Check(check)));
        return !sessions.isEmpty();
    }

    @Override
    public void onPostInsert(PostInsertEvent event) {
        Object entity = event.getEntity();
        for (HibernateColumn column : seriesOf(entity)) {
            boolean wasPending =
                    LEDGER.inserted(column.type(), column.in(event.getState(), event.getPersister(), entity));
            boolean isImported = column.type().allowAssigned() && !KeyType.isUnset(column.get(entity));
            if (!wasPending && !isImported) {
                throw column.type()
                        .misuse(
                                "was inserted with a number that this transaction does not hold for it, as after a"
                                        + " rollback to a savepoint",
                                "Clear the EntityManager after such a rollback, and persist the entity again.");
            }
        }
    }

    @Override
    public boolean onPreUpdate(PreUpdateEvent event) {
        Object entity = event.getEntity();
        EntityPersister persister = event.getPersister();
        for (HibernateColumn column : seriesOf(entity)) {
            Object value = column.in(event.getState(), persister, entity);
            if (event.getOldState() == null) {
                if (KeyType.isUnset(value)) {
                    throw column.type()
                            .misuse(
                                    "is unset in an update that has not read the row, and would erase its number",
                                    "Load the entity and change that, or use merge.");
                }
                continue;
            }
            Object stored = column.in(event.getOldState(), persister, entity);
            if (column.type().keeps(stored, value)) {
                column.set(entity, stored);
                column.copyTo(event.getState(), persister, entity);
            }
        }
        return false;
    }

    @Override
    public void onPostDelete(PostDeleteEvent event) {
        for (HibernateColumn column : seriesOf(event.getEntity())) {
            LEDGER.deleted(column.type(), column.in(event.getDeletedState(), event.getPersister(), event.getEntity()));
        }
    }

    @Override
    public boolean requiresPostCommitHandling(EntityPersister persister) {
        return false;
    }

    private List<HibernateColumn> seriesOf(Object entity) {
        return columns.apply(entity).stream().filter(HibernateColumn::isSeries).toList();
    }

    private record Check(Runnable check) implements Synchronization {

        @Override
        public void beforeCompletion() {
            check.run();
        }

        @Override
        public void afterCompletion(int status) {}
    }
}
