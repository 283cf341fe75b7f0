package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.mapping.Property;
import org.hibernate.property.access.spi.Getter;
import org.hibernate.property.access.spi.Setter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;

/** An annotated column that is no key. Its path leads from the entity through any embeddables. */
record HibernateColumn(List<Step> path, KeyType type, Supplier<Object> values) {

    record Step(String name, Getter getter, Setter setter) {
        static Step of(Property property, Class<?> owner) {
            return new Step(property.getName(), property.getGetter(owner), property.getSetter(owner));
        }
    }

    /** The entity's own attribute, which is the column or the embeddable that holds it. */
    Step attribute() {
        return path.get(0);
    }

    boolean isUnsetIn(@Nullable Object attributeValue) {
        Object value = attributeValue;
        for (int i = 1; i < path.size() && value != null; i++) {
            value = path.get(i).getter().get(value);
        }
        return KeyType.isUnset(value);
    }

    /** Draws a value only if the column is unset, and creates any embeddable that is null. */
    void fill(Object entity) {
        Object owner = entity;
        for (Step step : path.subList(0, path.size() - 1)) {
            Object embeddable = step.getter().get(owner);
            if (embeddable == null) {
                embeddable = BeanUtils.instantiateClass(step.getter().getReturnTypeClass());
                step.setter().set(owner, embeddable);
            }
            owner = embeddable;
        }
        Step column = path.get(path.size() - 1);
        if (KeyType.isUnset(column.getter().get(owner))) {
            column.setter().set(owner, values.get());
        }
    }
}
