package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import jakarta.persistence.Id;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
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

/** Stops start-up where Hibernate would silently ignore {@link SnowflakeId}. */
public final class HibernateKeyCheck implements Integrator {

    /** Called by Hibernate. */
    public HibernateKeyCheck() {}

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        for (PersistentClass entity : metadata.getEntityBindings()) {
            List<Property> properties = entity.getPropertyClosure();
            for (Member member : annotated(entity.getMappedClass())) {
                if (!((AnnotatedElement) member).isAnnotationPresent(Id.class)) {
                    requireColumn(member, properties);
                }
            }
            properties.forEach(property -> checkEmbeddable(property.getValue(), null));
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {}

    /** The obstacle, if there is one, is what keeps Hibernate from generating values this deep. */
    private static void checkEmbeddable(Value value, @Nullable String obstacle) {
        if (value instanceof org.hibernate.mapping.Collection collection) {
            checkEmbeddable(collection.getElement(), "an element collection");
        }
        // An "embedded" component is Hibernate's view of the entity's own fields, such as the parts of an @IdClass.
        if (value instanceof Component embeddable && !embeddable.isEmbedded() && !embeddable.isDynamic()) {
            Class<?> type = embeddable.getComponentClass();
            String here = obstacle == null && type.isRecord() ? "an embedded record" : obstacle;
            for (Member member : annotated(type)) {
                if (here != null) {
                    throw KeyType.misuse(
                            nameOf(member),
                            "is in " + here + ", where Hibernate generates no values",
                            "Move it to the entity, or remove the annotation and call IdGenerator.nextId().");
                }
                requireColumn(member, embeddable.getProperties());
            }
            embeddable.getProperties().forEach(property -> checkEmbeddable(property.getValue(), "a nested embeddable"));
        }
    }

    private static void requireColumn(Member member, List<Property> properties) {
        for (Property property : properties) {
            boolean same = member.getName().equals(property.getName())
                    || member.getName().equalsIgnoreCase("get" + property.getName());
            if (same && property.getValueGeneratorCreator() != null && property.isInsertable()) {
                return;
            }
        }
        throw KeyType.misuse(
                nameOf(member),
                "is not on a column that Hibernate inserts, and would be ignored",
                "Put it on an insertable attribute: on the field if @Id is on a field, and else on the getter.");
    }

    private static List<Member> annotated(@Nullable Class<?> mapped) {
        List<Member> members = new ArrayList<>();
        for (Class<?> type = mapped; type != null; type = type.getSuperclass()) {
            members.addAll(List.of(type.getDeclaredFields()));
            members.addAll(List.of(type.getDeclaredMethods()));
        }
        members.removeIf(member -> !((AnnotatedElement) member).isAnnotationPresent(SnowflakeId.class));
        return members;
    }

    static String nameOf(Member member) {
        return member.getDeclaringClass().getName() + "." + member.getName();
    }
}
