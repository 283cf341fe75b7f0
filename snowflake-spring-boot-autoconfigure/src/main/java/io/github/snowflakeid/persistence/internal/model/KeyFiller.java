package io.github.snowflakeid.persistence.internal.model;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** Finds the members that bear {@link SnowflakeId}, checks them and writes their values, for every adapter. */
public final class KeyFiller {

    private final KeySources sources;
    private final SeriesLedger ledger = new SeriesLedger();
    private final Map<Class<?>, EntityPlan> plans = new ConcurrentHashMap<>();
    private final Map<Class<?>, Boolean> fillable = new ConcurrentHashMap<>();

    public KeyFiller(KeySources sources) {
        this.sources = sources;
    }

    /** Draws nothing, and throws where it would have filled a member. */
    public static KeyFiller refusing(String write) {
        return new KeyFiller(key -> () -> {
            throw key.unsetIn(write);
        });
    }

    /** Refuses misuse and unknown generators, in the class and in the children that it declares. */
    public void check(Class<?> entity) {
        reachableFrom(entity);
    }

    /**
     * Returns false only if no instance can have anything to fill. A child of a class that is not final counts, since
     * a subclass may bear the annotation.
     */
    public boolean hasMembers(Class<?> entity) {
        Boolean known = fillable.get(entity);
        if (known == null) {
            known = EntityTypes.elementOf(ResolvableType.forClass(entity)) != entity
                    || reachableFrom(entity).stream().map(this::plan).anyMatch(KeyFiller::mayFill);
            fillable.put(entity, known);
        }
        return known;
    }

    /** The annotated members of the class and of the children that it declares. */
    private List<KeyType> declaredMembers(Class<?> entity) {
        return reachableFrom(entity).stream()
                .flatMap(type -> ownMembers(type).stream())
                .toList();
    }

    /** The annotated members of the class, without those of its children. */
    public List<KeyType> ownMembers(Class<?> type) {
        return plan(type).targets().stream().map(EntityPlan.Target::type).toList();
    }

    /** Where the numbers that this filler draws from a series are recorded. The adapter reports their inserts to it. */
    public SeriesLedger ledger() {
        return ledger;
    }

    /** Whether a series fills a member of the class, or of a child that it declares. */
    public boolean declaresSeries(Class<?> entity) {
        return sources.hasSeries() && declaredMembers(entity).stream().anyMatch(sources::isSeries);
    }

    /** The members that a series fills, in the entity and its children. */
    public List<SeriesMember> seriesIn(Object entity) {
        return sources.hasSeries() ? new SeriesSearch(this::plan, sources).from(entity) : List.of();
    }

    /** Returns null if the entity has no key yet. */
    public @Nullable Object keyOf(Object entity) {
        return plan(entity.getClass()).keyOf(entity);
    }

    /**
     * Fills the unset keys. The unset members that are no key are filled when inserting, and in any object whose key is
     * filled. Returns the entity, or a copy if a final field had to change.
     */
    public <T> T fill(T entity, boolean inserting) {
        return new Walk(false, Map.of()).from(entity, inserting);
    }

    /**
     * Fills the unset keys, and all unset members of the children, whose rows are inserted afresh on every save.
     *
     * @param kept the stored values to write back, by the identity of their object and the name of their member
     */
    public <T> T fillKeysAndChildRows(T entity, Map<Object, Map<String, Object>> kept) {
        return new Walk(true, kept).from(entity, false);
    }

    private static boolean mayFill(EntityPlan plan) {
        return !plan.targets().isEmpty()
                || plan.links().stream()
                        .anyMatch(link -> !Modifier.isFinal(link.element().getModifiers()));
    }

    private Set<Class<?>> reachableFrom(Class<?> entity) {
        Set<Class<?>> types = new LinkedHashSet<>();
        reach(entity, types);
        return types;
    }

    private void reach(Class<?> type, Set<Class<?>> types) {
        if (types.add(type)) {
            plan(type).links().forEach(link -> reach(link.element(), types));
        }
    }

    /** No lock is held while a plan is made, because finding a generator may create beans that save entities. */
    private EntityPlan plan(Class<?> type) {
        EntityPlan plan = plans.get(type);
        if (plan == null) {
            plan = EntityPlan.of(type, sources);
            plans.put(type, plan);
        }
        return plan;
    }

    /** One pass over one entity, by the run-time classes of its children. */
    private final class Walk {

        private final boolean childrenAreInserted;
        private final Map<Object, Map<String, Object>> kept;
        private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));

        Walk(boolean childrenAreInserted, Map<Object, Map<String, Object>> kept) {
            this.kept = kept;
            this.childrenAreInserted = childrenAreInserted;
        }

        @SuppressWarnings("unchecked")
        <T> T from(T entity, boolean inserting) {
            return (T) visit(entity, inserting);
        }

        private Object visit(Object value, boolean fillsAll) {
            if (!seen.add(value)) {
                return value;
            }
            Object result = Containers.map(members(value, fillsAll), child -> visit(child, fillsAll));
            if (result != value) {
                // An immutable child that is listed twice is stored twice, and needs two keys.
                seen.remove(value);
            }
            return result;
        }

        private Object members(Object owner, boolean inserting) {
            EntityPlan plan = plan(owner.getClass());
            boolean fillsAll = inserting
                    || plan.targets().stream()
                            .anyMatch(target -> target.isKey()
                                    && KeyType.isUnset(target.attribute().get(owner)));
            Map<Attribute, Object> finals = new HashMap<>();
            for (EntityPlan.Target target : plan.targets()) {
                Object stored = kept.isEmpty()
                        ? null
                        : kept.getOrDefault(owner, Map.of())
                                .get(target.attribute().name());
                if (stored != null) {
                    write(owner, target.attribute(), stored, finals);
                } else if ((fillsAll || target.isKey())
                        && KeyType.isUnset(target.attribute().get(owner))) {
                    write(owner, target.attribute(), draw(target, owner), finals);
                }
            }
            for (EntityPlan.Link link : plan.links()) {
                Object child = link.attribute().get(owner);
                if (child != null) {
                    Object filled =
                            visit(child, fillsAll || link.isKey() || (childrenAreInserted && !link.isEmbedded()));
                    if (filled != child) {
                        requireFit(owner, link.attribute(), filled);
                        write(owner, link.attribute(), filled, finals);
                    }
                } else if (link.isKey()) {
                    refuseMissingKey(owner, link);
                }
            }
            return finals.isEmpty() ? owner : Copies.with(owner, finals);
        }

        private Object draw(EntityPlan.Target target, Object owner) {
            if (!sources.isSeries(target.type())) {
                return target.values().get();
            }
            Attribute member = target.attribute();
            Object unset = member.get(owner);
            Object number = ledger.draw(target.type(), target.values(), owner);
            if (!member.isFinal()) {
                ledger.unsetOnRollback(target.type(), () -> member.get(owner), () -> member.set(owner, unset));
            }
            return number;
        }

        private void write(Object owner, Attribute attribute, Object value, Map<Attribute, Object> finals) {
            if (attribute.isFinal()) {
                finals.put(attribute, value);
            } else {
                attribute.set(owner, value);
            }
        }

        private void requireFit(Object owner, Attribute attribute, Object filled) {
            if (!attribute.typeIn(owner.getClass()).toClass().isInstance(filled)) {
                throw KeyType.misuse(
                        "the children in " + owner.getClass().getName() + "." + attribute.name(),
                        "needs a copy of a container whose type we cannot build",
                        "Declare it as a List, a Set, a Map or an array.");
            }
        }

        private void refuseMissingKey(Object owner, EntityPlan.Link link) {
            List<KeyType> parts = declaredMembers(link.element());
            if (!parts.isEmpty()) {
                throw parts.get(0)
                        .misuse(
                                "is part of the key of " + owner.getClass().getName() + ", which is null",
                                "Create the key, and leave only its annotated part unset.");
            }
        }
    }
}
