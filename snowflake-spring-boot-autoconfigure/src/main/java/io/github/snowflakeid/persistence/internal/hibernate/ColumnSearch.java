package io.github.snowflakeid.persistence.internal.hibernate;

import static io.github.snowflakeid.persistence.internal.hibernate.AnnotatedMembers.annotated;
import static io.github.snowflakeid.persistence.internal.hibernate.AnnotatedMembers.hasAnnotatedKey;
import static io.github.snowflakeid.persistence.internal.hibernate.AnnotatedMembers.isMappedBy;
import static io.github.snowflakeid.persistence.internal.hibernate.AnnotatedMembers.nameOf;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateColumn.Step;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Id;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.annotations.TenantId;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Value;
import org.jspecify.annotations.Nullable;

/** One search for the {@link SnowflakeId} columns of an entity. It refuses any that Hibernate would ignore. */
final class ColumnSearch {

    private final KeySources sources;
    private final boolean hasTenant;
    private final List<HibernateColumn> found = new ArrayList<>();

    private ColumnSearch(KeySources sources, boolean hasTenant) {
        this.sources = sources;
        this.hasTenant = hasTenant;
    }

    /** Returns the columns that are no key, and the keys that name their source. */
    static List<HibernateColumn> columnsOf(PersistentClass entity, KeySources sources) {
        ColumnSearch search = new ColumnSearch(sources, hasTenant(entity));
        search.inKeyOf(entity);
        search.in(entity.getMappedClass(), entity.getPropertyClosure(), List.of(), null);
        return search.found;
    }

    /** Only a key that names its source is of interest, since that may be a series. */
    private void inKeyOf(PersistentClass entity) {
        Class<?> type = entity.getMappedClass();
        Class<?> embedded = embeddedKeyOf(entity);
        Property key = entity.getIdentifierProperty();
        Class<?> owner = embedded == null ? type : embedded;
        for (Member member : annotated(owner)) {
            AnnotatedElement element = (AnnotatedElement) member;
            SnowflakeId annotation = element.getAnnotation(SnowflakeId.class);
            if (annotation.generator().isEmpty() || (embedded == null && !isKey(element))) {
                continue;
            }
            List<Property> parts = !hasAnnotatedKey(entity) && entity.getIdentifier() instanceof Component composite
                    ? composite.getProperties()
                    : List.of(key);
            List<Step> path = embedded == null ? List.of() : List.of(Step.of(key, type));
            KeyType keyType = HibernateKeyGenerator.typeOf(annotation, member, owner);
            if (hasTenant) {
                // Asking for the source has it checked at start-up.
                var unused = sources.ofTenants(keyType);
            }
            parts.stream()
                    .filter(part -> isMappedBy(member, part))
                    .forEach(part -> found.add(new HibernateColumn(append(path, part, owner), keyType, sources, null)));
        }
    }

    /** The obstacle, if there is one, is what keeps a value from being written this deep. */
    private void in(Class<?> owner, List<Property> properties, List<Step> path, @Nullable String obstacle) {
        for (Member member : annotated(owner)) {
            if (obstacle != null) {
                throw KeyType.misuse(
                        nameOf(member),
                        "is in " + obstacle + ", where Hibernate generates no values",
                        "Move it to the entity, or remove the annotation and call IdGenerator.nextId().");
            }
            AnnotatedElement element = (AnnotatedElement) member;
            if (!isKey(element)) {
                Property column = requireColumn(member, properties);
                KeyType type = HibernateKeyGenerator.typeOf(element.getAnnotation(SnowflakeId.class), member, owner);
                found.add(new HibernateColumn(
                        append(path, column, owner),
                        type,
                        sources,
                        hasTenant ? sources.ofTenants(type) : sources.of(type)));
                HibernateColumnGenerator.relieve(column);
            }
        }
        for (Property property : properties) {
            Value value = property.getValue();
            String here = obstacle;
            if (value instanceof org.hibernate.mapping.Collection collection) {
                value = collection.getElement();
                here = "an element collection";
            }
            // An "embedded" component is Hibernate's view of the entity's own fields, such as those of an @IdClass.
            if (value instanceof Component embeddable && !embeddable.isEmbedded() && !embeddable.isDynamic()) {
                Class<?> type = embeddable.getComponentClass();
                here = here == null && type.isRecord() ? "an embedded record" : here;
                if (holdsAnnotation(embeddable)) {
                    in(type, embeddable.getProperties(), here == null ? append(path, property, owner) : path, here);
                }
            }
        }
    }

    private static boolean hasTenant(PersistentClass entity) {
        return Stream.of(entity.getMappedClass(), embeddedKeyOf(entity))
                .anyMatch(type -> !annotated(type, TenantId.class).isEmpty());
    }

    private static boolean isKey(AnnotatedElement element) {
        return element.isAnnotationPresent(Id.class) || element.isAnnotationPresent(EmbeddedId.class);
    }

    private static @Nullable Class<?> embeddedKeyOf(PersistentClass entity) {
        return entity.getIdentifierProperty() != null
                        && !hasAnnotatedKey(entity)
                        && entity.getIdentifier() instanceof Component key
                ? key.getComponentClass()
                : null;
    }

    /** Other embeddables are left alone, since some have no accessors that Hibernate could find. */
    private static boolean holdsAnnotation(Value value) {
        if (value instanceof org.hibernate.mapping.Collection collection) {
            return holdsAnnotation(collection.getElement());
        }
        return value instanceof Component embeddable
                && !embeddable.isDynamic()
                && (!annotated(embeddable.getComponentClass()).isEmpty()
                        || embeddable.getProperties().stream()
                                .anyMatch(property -> holdsAnnotation(property.getValue())));
    }

    private static List<Step> append(List<Step> path, Property property, Class<?> owner) {
        return Stream.concat(path.stream(), Stream.of(Step.of(property, owner))).toList();
    }

    private static Property requireColumn(Member member, List<Property> properties) {
        for (Property property : properties) {
            if (isMappedBy(member, property)
                    && property.getValueGeneratorCreator() != null
                    && property.isInsertable()) {
                return property;
            }
        }
        throw KeyType.misuse(
                nameOf(member),
                "is not on a column that Hibernate inserts, and would be ignored",
                "Put it on an insertable attribute: on the field if @Id is on a field, and else on the getter.");
    }
}
