package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventEngine;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PreInsertEvent;
import org.hibernate.event.spi.PreInsertEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.jpa.event.spi.CallbackRegistry;
import org.hibernate.jpa.event.spi.CallbackRegistryConsumer;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Fills the columns of one factory that are no key, once for each new entity. It also knows the keys that name a source,
 * since that may be a series.
 *
 * <p>A session calls {@code @PrePersist} on just the objects that become persistent, be it by persist, merge or a
 * cascade, after it has made the key and before it takes their state. So the columns are filled right behind those
 * callbacks. A stateless session has none, and keeps no state, so there they are filled just before the insert.
 */
final class HibernateColumns implements SessionFactoryObserver, PreInsertEventListener, PreUpsertEventListener {

    private static final long serialVersionUID = 1L;

    /** Events are named, because Hibernate 7 has dropped some. */
    private static final Set<String> SAVES = Set.of("create", "create-onflush", "merge", "save", "save-update");

    /** Its return type differs between Hibernate 6 and 7. */
    private static final Method SESSION = ClassUtils.getMethod(PreInsertEvent.class, "getSession");

    private final transient Map<Class<?>, List<HibernateColumn>> columns;

    HibernateColumns(Map<Class<?>, List<HibernateColumn>> columns) {
        this.columns = Map.copyOf(columns);
    }

    /** By now every integrator has added its listeners, so ours come before Bean Validation's. */
    @Override
    public void sessionFactoryCreated(SessionFactory factory) {
        EventEngine events = ((SessionFactoryImplementor) factory).getEventEngine();
        EventListenerRegistry listeners = events.getListenerRegistry();
        listeners.getEventListenerGroup(EventType.PRE_INSERT).prependListener(this);
        listeners.getEventListenerGroup(EventType.PRE_UPSERT).prependListener(this);
        if (columns.values().stream()
                .flatMap(List::stream)
                .anyMatch(column -> !column.type().generator().isEmpty())) {
            new HibernateSeries(this::columnsOf).listenTo(listeners);
        }
        CallbackRegistry callbacks = new AfterPrePersist(
                events.getCallbackRegistry(), entity -> columnsOf(entity).forEach(column -> column.fill(entity)));
        for (EventType<?> type : EventType.values()) {
            if (SAVES.contains(type.eventName())) {
                listeners.getEventListenerGroup(type).fireEventOnEachListener(callbacks, (listener, ours) -> {
                    if (listener instanceof CallbackRegistryConsumer consumer) {
                        consumer.injectCallbackRegistry(ours);
                    }
                });
            }
        }
    }

    @Override
    public boolean onPreInsert(PreInsertEvent event) {
        Object entity = event.getEntity();
        for (HibernateColumn column : columnsOf(entity)) {
            boolean isUnset =
                    !column.isKey() && KeyType.isUnset(column.in(event.getState(), event.getPersister(), entity));
            if (!isUnset && !column.isSeries()) {
                continue;
            }
            if (!(ReflectionUtils.invokeMethod(SESSION, event) instanceof EventSource)) {
                column.fill(entity);
                if (isUnset) {
                    column.copyTo(event.getState(), event.getPersister(), entity);
                }
            } else if (isUnset) {
                throw column.type()
                        .misuse(
                                "is unset in an entity that became persistent without being filled, as through"
                                        + " replicate() or a save listener that was added after start-up",
                                "Use persist or merge, add listeners in an Integrator, or set the value from"
                                        + " IdGenerator.nextId() first.");
            }
        }
        return false;
    }

    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        for (HibernateColumn column : columnsOf(event.getEntity())) {
            if (!column.isKey()
                    && KeyType.isUnset(column.in(event.getState(), event.getPersister(), event.getEntity()))) {
                throw column.type().unsetIn("an upsert");
            }
            if (column.isSeries() && !column.type().allowAssigned()) {
                throw column.type().preset(" An upsert counts as new, so use update for a stored entity.");
            }
        }
        return false;
    }

    /** Hibernate also saves an instance of an entity's unmapped subclass. */
    private List<HibernateColumn> columnsOf(Object entity) {
        for (Class<?> type = entity.getClass(); type != null; type = type.getSuperclass()) {
            List<HibernateColumn> found = columns.get(type);
            if (found != null) {
                return found;
            }
        }
        return List.of();
    }
}
