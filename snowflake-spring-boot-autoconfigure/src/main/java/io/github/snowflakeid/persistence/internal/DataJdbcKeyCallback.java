package io.github.snowflakeid.persistence.internal;

import io.github.snowflakeid.persistence.SnowflakeId;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.CollectionFactory;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.util.function.SingletonSupplier;

/** Spring Data JDBC's side of {@link SnowflakeId}: sets the unset keys of an aggregate, copying what is immutable. */
public final class DataJdbcKeyCallback implements BeforeConvertCallback<Object>, SmartInitializingSingleton {

    private final KeySources sources;
    private final SingletonSupplier<List<? extends RelationalMappingContext>> contexts;

    /** The mapping contexts are looked up late, because they need the database. */
    public DataJdbcKeyCallback(KeySources sources, Supplier<List<? extends RelationalMappingContext>> contexts) {
        this.sources = sources;
        this.contexts = SingletonSupplier.of(contexts);
    }

    /** Finds misuse at start-up, in every entity that is known by then. */
    @Override
    public void afterSingletonsInstantiated() {
        for (RelationalMappingContext context : contexts.obtain()) {
            for (RelationalPersistentEntity<?> entity : context.getPersistentEntities()) {
                entity.forEach(DataJdbcKeyCallback::keyType);
            }
        }
    }

    @Override
    public Object onBeforeConvert(Object aggregate) {
        for (RelationalMappingContext context : contexts.obtain()) {
            if (context.hasPersistentEntityFor(aggregate.getClass())) {
                return assign(aggregate, context);
            }
        }
        return aggregate;
    }

    private Object assign(Object bean, RelationalMappingContext context) {
        RelationalPersistentEntity<?> entity = context.getPersistentEntity(bean.getClass());
        if (entity == null) {
            return bean;
        }
        Object result = bean;
        for (RelationalPersistentProperty property : entity) {
            KeyType key = keyType(property);
            Object value = key != null || property.isEntity()
                    ? entity.getPropertyAccessor(result).getProperty(property)
                    : null;
            if (key != null && KeyType.isUnset(value)) {
                result = set(entity, result, property, sources.of(key).get());
            } else if (key == null && value != null) {
                Object assigned = assignWithin(value, property, context);
                result = assigned == value ? result : set(entity, result, property, assigned);
            }
        }
        return result;
    }

    /** Spring sets a final field by calling the constructor again, which drops every property that is no argument. */
    private static Object set(
            RelationalPersistentEntity<?> entity, Object bean, RelationalPersistentProperty changed, Object value) {
        PersistentPropertyAccessor<Object> before = entity.getPropertyAccessor(bean);
        PersistentPropertyAccessor<Object> after = entity.getPropertyAccessor(bean);
        after.setProperty(changed, value);
        if (after.getBean() != bean) {
            for (RelationalPersistentProperty other : entity) {
                if (!other.equals(changed) && !entity.isCreatorArgument(other) && other.isReadable()) {
                    after.setProperty(other, before.getProperty(other));
                }
            }
        }
        return after.getBean();
    }

    /** A container is rebuilt only if a new key made a new child object, or moved one within a set. */
    private Object assignWithin(Object value, RelationalPersistentProperty property, RelationalMappingContext context) {
        if (!hasKeys(context.getPersistentEntity(property.getActualType()), context, new HashSet<>())) {
            return value;
        }
        if (value instanceof Map<?, ?> children) {
            Map<Object, Object> copy = CollectionFactory.createApproximateMap(children, children.size());
            children.forEach((name, child) -> copy.put(name, assign(child, context)));
            return children.keySet().stream().allMatch(name -> children.get(name) == copy.get(name)) ? value : copy;
        }
        if (value instanceof Collection<?> children) {
            List<Object> assigned =
                    children.stream().map(child -> assign(child, context)).toList();
            Iterator<Object> next = assigned.iterator();
            if (children.stream().allMatch(child -> child == next.next())
                    && (!(children instanceof Set<?>) || children.containsAll(assigned))) {
                return value;
            }
            Collection<Object> copy = CollectionFactory.createApproximateCollection(children, children.size());
            copy.addAll(assigned);
            return copy;
        }
        return assign(value, context);
    }

    private static boolean hasKeys(
            @Nullable RelationalPersistentEntity<?> entity, RelationalMappingContext context, Set<Class<?>> seen) {
        if (entity != null && seen.add(entity.getType())) {
            for (RelationalPersistentProperty property : entity) {
                if (keyType(property) != null
                        || (property.isEntity()
                                && hasKeys(context.getPersistentEntity(property.getActualType()), context, seen))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable KeyType keyType(RelationalPersistentProperty property) {
        SnowflakeId annotation = property.findAnnotation(SnowflakeId.class);
        if (annotation == null) {
            return null;
        }
        String name = property.getOwner().getName() + "." + property.getName();
        if (!property.isIdProperty()) {
            throw KeyType.notAKey(name);
        }
        return KeyType.of(annotation, property.getType(), name);
    }
}
