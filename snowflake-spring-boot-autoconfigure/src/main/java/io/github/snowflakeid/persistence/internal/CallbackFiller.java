package io.github.snowflakeid.persistence.internal;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.data.mapping.context.AbstractMappingContext;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.mapping.model.SimpleTypeHolder;
import org.springframework.util.ClassUtils;

/** Fills an entity for a Spring Data callback, which is not told whether it runs for an insert or an update. */
final class CallbackFiller {

    /** Auditing has the order 100. It must come first, because it takes an entity that has a key for an old one. */
    static final int ORDER = 200;

    /**
     * It takes the real filler's path and stops at the first value that it would write. The real one cannot be asked,
     * because it looks up the generators of a class when it first meets it, and that may wait.
     */
    private final Filler rehearsal = new Filler(key -> () -> {
        throw new IdWanted();
    });

    private final Set<Class<?>> mapped = ConcurrentHashMap.newKeySet();
    private final Filler filler;
    private final MappingContext<?, ?> entities;

    /**
     * Takes a new mapping context for itself. A template's own need not be a bean, and telling another template's about
     * an entity could create that entity's indexes in the wrong database.
     */
    CallbackFiller(KeySources sources, AbstractMappingContext<?, ?> own) {
        this.filler = new Filler(sources);
        this.entities = own;
        // This context lacks the application's converters, so it must not map the types of an entity's properties.
        own.setSimpleTypeHolder(new SimpleTypeHolder() {
            @Override
            public boolean isSimpleType(Class<?> type) {
                return !mapped.contains(type);
            }
        });
    }

    /** Never waits. A map, such as MongoDB's {@code Document}, is stored as it is. */
    boolean needsIds(Object entity) {
        return !(entity instanceof Map) && wouldFill(entity, true) && (isNew(entity) || wouldFill(entity, false));
    }

    /** For an entity that needs IDs. It may wait. */
    Object fill(Object entity) {
        return filler.fill(entity, isNew(entity));
    }

    private boolean wouldFill(Object entity, boolean inserting) {
        try {
            rehearsal.fill(entity, inserting);
            return false;
        } catch (IdWanted wanted) {
            return true;
        }
    }

    private boolean isNew(Object entity) {
        Class<?> type = ClassUtils.getUserClass(entity);
        mapped.add(type);
        return entities.getRequiredPersistentEntity(type).isNew(entity);
    }

    private static final class IdWanted extends RuntimeException {

        private static final long serialVersionUID = 1;

        IdWanted() {
            super(null, null, false, false);
        }
    }
}
