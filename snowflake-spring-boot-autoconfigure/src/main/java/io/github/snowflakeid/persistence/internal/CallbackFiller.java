package io.github.snowflakeid.persistence.internal;

import org.springframework.data.mapping.context.AbstractMappingContext;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.mapping.model.SimpleTypeHolder;

/** Fills an entity for a Spring Data callback, which is not told whether it runs for an insert or an update. */
final class CallbackFiller {

    /** Auditing has the order 100. It must come first, because it takes an entity that has a key for an old one. */
    static final int ORDER = 200;

    private final Filler filler;
    private final MappingContext<?, ?> entities;

    /**
     * Takes a mapping context for itself. A template's own need not be a bean, and telling another template's about an
     * entity could create that entity's indexes in the wrong database.
     */
    CallbackFiller(Filler filler, AbstractMappingContext<?, ?> unused) {
        this.filler = filler;
        this.entities = unused;
        // This context lacks the application's converters, so it must not map the types that they handle.
        unused.setSimpleTypeHolder(new SimpleTypeHolder() {
            @Override
            public boolean isSimpleType(Class<?> type) {
                return !filler.hasMembers(type);
            }
        });
    }

    Object fill(Object entity) {
        return filler.hasMembers(entity.getClass()) ? filler.fill(entity, isNew(entity)) : entity;
    }

    /** Takes no ID, and so never waits. */
    boolean needsIds(Object entity) {
        return filler.hasMembers(entity.getClass()) && filler.needsIds(entity, isNew(entity));
    }

    private boolean isNew(Object entity) {
        return entities.getRequiredPersistentEntity(entity.getClass()).isNew(entity);
    }
}
