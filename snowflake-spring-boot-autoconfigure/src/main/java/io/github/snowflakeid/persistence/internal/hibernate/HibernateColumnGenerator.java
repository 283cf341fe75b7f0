package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.mapping.Property;
import org.jspecify.annotations.Nullable;

/**
 * Stands guard on a {@link SnowflakeId} column until {@link HibernateKeyCheck} hands it to {@link HibernateColumns}. If
 * Hibernate ever runs it, that has not happened. It must not fill the column itself, because Hibernate calls it after it
 * has taken the state for any later update, which would then write NULL.
 */
public final class HibernateColumnGenerator implements BeforeExecutionGenerator {

    private static final long serialVersionUID = 1L;

    private final EnumSet<EventType> events;

    /** Called by Hibernate. */
    public HibernateColumnGenerator() {
        this(EventTypeSets.INSERT_ONLY);
        HibernateKeyCheck.requireCallable();
    }

    private HibernateColumnGenerator(EnumSet<EventType> events) {
        this.events = events;
    }

    /** Makes the column an ordinary one. Hibernate 7 would otherwise ignore changes to an embeddable that holds it. */
    static void relieve(Property column) {
        column.setValueGeneratorCreator(context -> new HibernateColumnGenerator(EventTypeSets.NONE));
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        if (current == null || KeyType.isUnset(current)) {
            throw KeyType.misuse(
                    "a column of " + entity.getClass().getName(),
                    "cannot be filled, because the starter's Hibernate integrator has not taken it over",
                    "If you merge jars, keep every line of META-INF/services/org.hibernate.integrator.spi.Integrator."
                            + " Otherwise upgrade the starter, or set the value from IdGenerator.nextId().");
        }
        return current;
    }

    /** Without this, Hibernate 7 silently drops the application's own changes to the column. */
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return events;
    }
}
