package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** Hibernate's side of {@link SnowflakeId} on a column that is no key, where a preset value is always kept. */
public final class HibernateColumnGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<SnowflakeId> {

    private static final long serialVersionUID = 1L;

    private final HibernateKeyGenerator values = new HibernateKeyGenerator();

    /** Called by Hibernate. */
    public HibernateColumnGenerator() {}

    @Override
    public void initialize(SnowflakeId annotation, Member member, GeneratorCreationContext context) {
        values.initialize(annotation, member, context);
    }

    /** Hibernate 7.3 and later call this one. */
    public void initialize(Annotation annotation, GeneratorCreationContext context)
            throws ReflectiveOperationException {
        values.initialize(annotation, context);
    }

    @Override
    public @Nullable Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        return event == EventType.INSERT && KeyType.isUnset(current)
                ? values.generate(session, entity, null, event)
                : current;
    }

    /** Without this, Hibernate 7 silently drops the application's own changes to the column. */
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return values.getEventTypes();
    }
}
