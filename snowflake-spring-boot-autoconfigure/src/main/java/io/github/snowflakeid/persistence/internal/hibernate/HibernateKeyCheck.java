package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateColumn.Step;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Id;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.Version;
import org.hibernate.annotations.TenantId;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Value;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Finds the {@link SnowflakeId} columns that are no key, and stops start-up where one would be ignored. */
public final class HibernateKeyCheck implements Integrator {

    /** Called by Hibernate. */
    public HibernateKeyCheck() {}

    /**
     * Hibernate's own {@code integrate} does nothing, so a version that changes its parameters would skip ours without
     * a word. The generators, which the annotation itself names, therefore ask here.
     */
    static void requireCallable() {
        if (!ClassUtils.hasMethod(
                Integrator.class,
                "integrate",
                Metadata.class,
                BootstrapContext.class,
                SessionFactoryImplementor.class)) {
            throw new SettingException(
                    "@SnowflakeId does not support this version of Hibernate, which would not run its integrator.",
                    "Upgrade the starter, or use Hibernate 6 or 7.");
        }
    }

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        Map<Class<?>, List<HibernateColumn>> columns = new HashMap<>();
        KeySources sources = HibernateKeyGenerator.sourcesOf(bootstrap.getServiceRegistry());
        for (PersistentClass entity : metadata.getEntityBindings()) {
            Class<?> type = entity.getMappedClass();
            if (type != null) {
                Search search = new Search(sources, hasTenant(entity), new ArrayList<>());
                search.inKeyOf(entity);
                search.in(type, entity.getPropertyClosure(), List.of(), null);
                if (!search.found().isEmpty()) {
                    columns.put(type, search.found());
                }
            }
        }
        if (columns.isEmpty()) {
            return;
        }
        if (ClassUtils.isPresent("org.hibernate.jpa.event.spi.CallbackRegistry", Integrator.class.getClassLoader())) {
            factory.addObserver(new HibernateColumns(columns));
        } else {
            columns.values().forEach(found -> found.forEach(HibernateKeyCheck::requirePlainKey));
        }
    }

    /** Hibernate 8 has dropped the registry of callbacks, through which all but plain keys are filled and checked. */
    private static void requirePlainKey(HibernateColumn column) {
        if (!column.isKey() || column.isSeries()) {
            throw column.type()
                    .misuse(
                            (column.isSeries() ? "names a series" : "is on a column that is no key")
                                    + ", which works on Hibernate 6 and 7, but not on " + Version.getVersionString(),
                            "Use Hibernate 6 or 7, upgrade the starter, or remove the annotation and set the value"
                                    + " yourself.");
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {}

    private static boolean hasTenant(PersistentClass entity) {
        return Stream.of(entity.getMappedClass(), embeddedKeyOf(entity))
                .anyMatch(type -> !annotated(type, TenantId.class).isEmpty());
    }

    /** Whether the annotation is on the whole key, which for an embedded key makes it a typed ID. */
    static boolean hasAnnotatedKey(PersistentClass entity) {
        return annotatedKeyOf(entity).isPresent();
    }

    static Optional<Member> annotatedKeyOf(PersistentClass entity) {
        Property key = entity.getIdentifierProperty();
        return annotated(entity.getMappedClass()).stream()
                .filter(member -> key != null && isMappedBy(member, key))
                .findFirst();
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

    private record Search(KeySources sources, boolean hasTenant, List<HibernateColumn> found) {

        /** Only a key that names its source is of interest, since that may be a series. */
        void inKeyOf(PersistentClass entity) {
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
                        .forEach(part ->
                                found.add(new HibernateColumn(append(path, part, owner), keyType, sources, null)));
            }
        }

        /** The obstacle, if there is one, is what keeps a value from being written this deep. */
        void in(Class<?> owner, List<Property> properties, List<Step> path, @Nullable String obstacle) {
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
                    KeyType type =
                            HibernateKeyGenerator.typeOf(element.getAnnotation(SnowflakeId.class), member, owner);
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

    private static boolean isMappedBy(Member member, Property property) {
        return member.getName().equals(property.getName())
                || member.getName().equalsIgnoreCase("get" + property.getName());
    }

    private static List<Member> annotated(@Nullable Class<?> mapped) {
        return annotated(mapped, SnowflakeId.class);
    }

    private static List<Member> annotated(@Nullable Class<?> mapped, Class<? extends Annotation> annotation) {
        List<Member> members = new ArrayList<>();
        for (Class<?> type = mapped; type != null; type = type.getSuperclass()) {
            members.addAll(List.of(type.getDeclaredFields()));
            members.addAll(List.of(type.getDeclaredMethods()));
        }
        members.removeIf(member -> !((AnnotatedElement) member).isAnnotationPresent(annotation));
        return members;
    }

    static String nameOf(Member member) {
        return member.getDeclaringClass().getName() + "." + member.getName();
    }
}
