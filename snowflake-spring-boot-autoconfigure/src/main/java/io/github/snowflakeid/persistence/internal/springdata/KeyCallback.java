package io.github.snowflakeid.persistence.internal.springdata;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.data.mapping.context.AbstractMappingContext;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.mapping.model.SimpleTypeHolder;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.mongodb.core.mapping.event.ReactiveBeforeConvertCallback;
import org.springframework.data.r2dbc.mapping.R2dbcMappingContext;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Fills an entity before Spring Data MongoDB or R2DBC writes it. Their callbacks are not told whether they run for an
 * insert or an update. Only the nested classes name those libraries and Reactor, since any of them may be absent.
 */
public abstract class KeyCallback implements Ordered {

    /** Auditing has the order 100. It must come first, because it takes an entity that has a key for an old one. */
    private static final int ORDER = 200;

    /**
     * It takes the real filler's path and stops at the first value that it would write. The real one cannot be asked,
     * because it looks up the generators of a class when it first meets it, and that may wait.
     */
    private final KeyFiller rehearsal = new KeyFiller(key -> () -> {
        throw new IdWanted();
    });

    private final Set<Class<?>> mapped = ConcurrentHashMap.newKeySet();
    private final Set<Class<?>> warnedOf = ConcurrentHashMap.newKeySet();
    private final KeyFiller filler;
    private final MappingContext<?, ?> entities;

    /**
     * Takes a new mapping context for itself. A template's own need not be a bean, and telling another template's about
     * an entity could create that entity's indexes in the wrong database.
     */
    private KeyCallback(KeySources sources, AbstractMappingContext<?, ?> own) {
        this.filler = new KeyFiller(key -> withoutSeries(key, sources));
        this.entities = own;
        // This context lacks the application's converters, so it must not map the types of an entity's properties.
        own.setSimpleTypeHolder(new SimpleTypeHolder() {
            @Override
            public boolean isSimpleType(Class<?> type) {
                return !mapped.contains(type);
            }
        });
    }

    private static Supplier<Object> withoutSeries(KeyType key, KeySources sources) {
        Supplier<Object> values = sources.of(key);
        return () -> {
            if (sources.isSeries(key)) {
                throw key.misuse(
                        "names a series, but MongoDB and R2DBC do not write in the JDBC transaction that takes its"
                                + " numbers",
                        "Name a counter, which may have gaps, or store the entity through JDBC.");
            }
            return values.get();
        };
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    /** Never waits. A map, such as MongoDB's {@code Document}, is stored as it is. */
    boolean needsIds(Object entity) {
        return !(entity instanceof Map) && wouldFill(entity, true) && (isNewOrWarn(entity) || wouldFill(entity, false));
    }

    /** For an entity with an unset member. Refusing would also stop every update of a row that is older than the column. */
    private boolean isNewOrWarn(Object entity) {
        boolean isNew = isNew(entity);
        if (!isNew && !wouldFill(entity, false) && warnedOf.add(entity.getClass())) {
            LogFactory.getLog(KeyCallback.class)
                    .warn(Messages.of(
                            "A " + entity.getClass().getName()
                                    + " is written with a key and an unset @SnowflakeId member. It counts as an old entity, so the member stays unset, even in an insert.",
                            "For a new entity, leave the key unset too, add a @Version, or set the member yourself."));
        }
        return isNew;
    }

    /** For an entity that needs IDs. It may wait. */
    Object fill(Object entity) {
        return filler.fill(entity, isNewOrWarn(entity));
    }

    boolean wouldFill(Object entity, boolean inserting) {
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

    /** The callback of blocking Spring Data MongoDB. */
    public static final class Mongo extends KeyCallback implements BeforeConvertCallback<Object> {

        private final KeyFiller replacements = KeyFiller.refusing("MongoTemplate.replace");

        public Mongo(KeySources sources) {
            super(sources, new MongoMappingContext());
        }

        @Override
        public Object onBeforeConvert(Object entity, String collection) {
            if (entity instanceof Map || !wouldFill(entity, true)) {
                return entity;
            }
            return isReplacing() ? replacements.fill(entity, true) : fill(entity);
        }

        /**
         * {@code replace} converts the entity before it calls back, so it would store nothing that is filled here. Only
         * the stack tells it from the other writes.
         */
        private static boolean isReplacing() {
            return StackWalker.getInstance()
                    .walk(frames -> frames.filter(
                                    frame -> frame.getClassName().startsWith("org.springframework.data.mongodb.core."))
                            .map(StackWalker.StackFrame::getMethodName)
                            .filter(method -> !method.startsWith("maybe"))
                            .findFirst()
                            .filter("replace"::equals)
                            .isPresent());
        }
    }

    /** The callback of reactive Spring Data MongoDB. */
    public static final class ReactiveMongo extends KeyCallback implements ReactiveBeforeConvertCallback<Object> {

        public ReactiveMongo(KeySources sources) {
            super(sources, new MongoMappingContext());
        }

        @Override
        public Publisher<Object> onBeforeConvert(Object entity, String collection) {
            return OffEventLoop.fill(this, entity);
        }
    }

    /** The callback of Spring Data R2DBC. */
    public static final class R2dbc extends KeyCallback
            implements org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback<Object> {

        public R2dbc(KeySources sources) {
            super(sources, new R2dbcMappingContext());
        }

        @Override
        public Publisher<Object> onBeforeConvert(Object entity, SqlIdentifier table) {
            return OffEventLoop.fill(this, entity);
        }
    }

    /** Takes IDs on a thread that may wait. */
    private static final class OffEventLoop {

        /** It leaves any thread, because MongoDB's driver does not mark its event loops as non-blocking. */
        static Mono<Object> fill(KeyCallback callback, Object entity) {
            return callback.needsIds(entity)
                    ? Mono.fromCallable(() -> callback.fill(entity)).subscribeOn(Schedulers.boundedElastic())
                    : Mono.just(entity);
        }
    }

    private static final class IdWanted extends RuntimeException {

        private static final long serialVersionUID = 1;

        IdWanted() {
            super(null, null, false, false);
        }
    }
}
