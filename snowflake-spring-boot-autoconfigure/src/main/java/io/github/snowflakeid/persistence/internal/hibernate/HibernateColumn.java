package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.mapping.Property;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.property.access.spi.Getter;
import org.hibernate.property.access.spi.Setter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;

/**
 * An annotated column. Its path leads from the entity through any embeddables.
 *
 * @param values null for a key or a part of one, which {@link HibernateKeyGenerator} fills
 */
record HibernateColumn(
        List<Step> path,
        KeyType type,
        KeySources sources,
        @Nullable Supplier<Object> values) {

    record Step(String name, Getter getter, Setter setter) {
        static Step of(Property property, Class<?> owner) {
            return new Step(property.getName(), property.getGetter(owner), property.getSetter(owner));
        }
    }

    boolean isKey() {
        return values == null;
    }

    boolean isSeries() {
        return sources.isSeries(type);
    }

    @Nullable
    Object get(Object entity) {
        return below(path.get(0).getter().get(entity));
    }

    /** The value in an event's state. The entity is asked for a key, which no state holds, or if there is no state. */
    @Nullable
    Object in(@Nullable Object @Nullable [] state, EntityPersister persister, Object entity) {
        return isKey() || state == null ? get(entity) : below(state[indexIn(persister)]);
    }

    void copyTo(@Nullable Object[] state, EntityPersister persister, Object entity) {
        state[indexIn(persister)] = path.get(0).getter().get(entity);
    }

    /** Creates any embeddable that is null. */
    void set(Object entity, @Nullable Object value) {
        Object owner = entity;
        for (Step step : path.subList(0, path.size() - 1)) {
            Object embeddable = step.getter().get(owner);
            if (embeddable == null) {
                embeddable = BeanUtils.instantiateClass(step.getter().getReturnTypeClass());
                step.setter().set(owner, embeddable);
            }
            owner = embeddable;
        }
        last().setter().set(owner, value);
    }

    /** For a new entity. It draws a value only if the column is unset. */
    void fill(Object entity) {
        if (isSeries()) {
            fillFromSeries(entity);
        } else if (values != null && KeyType.isUnset(get(entity))) {
            set(entity, values.get());
        }
    }

    private void fillFromSeries(Object entity) {
        Object before = get(entity);
        if (values != null && KeyType.isUnset(before)) {
            set(entity, HibernateSeries.LEDGER.draw(type, values, entity));
        } else if (values != null) {
            HibernateSeries.LEDGER.admit(type, before, entity);
        }
        Object empty = last().getter().getReturnTypeClass().isPrimitive() ? Long.valueOf(0) : null;
        Object unset = before != null && KeyType.isUnset(before) ? before : empty;
        HibernateSeries.LEDGER.unsetOnRollback(type, () -> get(entity), () -> set(entity, unset));
    }

    private Step last() {
        return path.get(path.size() - 1);
    }

    private @Nullable Object below(@Nullable Object attributeValue) {
        Object value = attributeValue;
        for (int i = 1; i < path.size() && value != null; i++) {
            value = path.get(i).getter().get(value);
        }
        return value;
    }

    private int indexIn(EntityPersister persister) {
        return Arrays.asList(persister.getPropertyNames()).indexOf(path.get(0).name());
    }
}
