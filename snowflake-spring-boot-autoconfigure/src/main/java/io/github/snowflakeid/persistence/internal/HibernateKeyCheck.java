package io.github.snowflakeid.persistence.internal;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Id;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.util.function.Predicate;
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
            refuseAnnotated(entity.getMappedClass(), member -> !member.isAnnotationPresent(Id.class));
            entity.getProperties().forEach(HibernateKeyCheck::checkProperty);
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {}

    private static void checkProperty(Property property) {
        Value value = property.getValue() instanceof org.hibernate.mapping.Collection collection
                ? collection.getElement()
                : property.getValue();
        // An "embedded" component is Hibernate's view of the entity's own fields, such as the parts of an @IdClass.
        if (value instanceof Component embeddable && !embeddable.isEmbedded() && !embeddable.isDynamic()) {
            refuseAnnotated(embeddable.getComponentClass(), member -> true);
            embeddable.getProperties().forEach(HibernateKeyCheck::checkProperty);
        }
    }

    private static void refuseAnnotated(@Nullable Class<?> mapped, Predicate<AccessibleObject> isIgnored) {
        for (Class<?> type = mapped; type != null; type = type.getSuperclass()) {
            refuseAnnotated(type.getDeclaredFields(), isIgnored);
            refuseAnnotated(type.getDeclaredMethods(), isIgnored);
        }
    }

    private static <M extends AccessibleObject & Member> void refuseAnnotated(
            M[] members, Predicate<AccessibleObject> isIgnored) {
        for (M member : members) {
            if (member.isAnnotationPresent(SnowflakeId.class) && isIgnored.test(member)) {
                throw KeyType.notAKey(nameOf(member));
            }
        }
    }

    static String nameOf(Member member) {
        return member.getDeclaringClass().getName() + "." + member.getName();
    }
}
