package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * Hibernate's side of {@link SnowflakeId}. The generator arrives as a Hibernate setting, because injection fails under
 * AOT and in a hand-built factory.
 */
public final class HibernateKeyGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<SnowflakeId> {

    /** The setting that holds an {@link IdGenerator}. Its name is API. */
    public static final String SETTING = "snowflake.id-generator";

    private static final long serialVersionUID = 1L;

    private boolean allowAssigned;
    private transient @Nullable UnaryOperator<Object> keys;

    /** Called by Hibernate. */
    public HibernateKeyGenerator() {}

    @Override
    public void initialize(SnowflakeId annotation, Member member, GeneratorCreationContext context) {
        HibernateKeyCheck.requireCallable();
        PersistentClass entity = context.getPersistentClass();
        allowAssigned = annotation.allowAssigned();
        KeyType type = typeOf(annotation, member, entity == null ? null : entity.getMappedClass());
        KeySources sources = sourcesOf(context.getServiceRegistry());
        Supplier<Object> values = sources.of(type);
        keys = owner -> sources.isSeries(type) ? HibernateSeries.LEDGER.draw(type, values, owner) : values.get();
    }

    /** Hibernate 7.3 and later call this one, and mean to remove the other. */
    public void initialize(Annotation annotation, GeneratorCreationContext context)
            throws ReflectiveOperationException {
        Method getDetails = GeneratorCreationContext.class.getMethod("getMemberDetails");
        Object details = getDetails.invoke(context);
        // Hibernate has no details of an embedded key, which a typed ID is.
        Object member = details == null
                ? AnnotatedMembers.annotatedKeyOf(context.getPersistentClass()).orElseThrow()
                : getDetails.getReturnType().getMethod("toJavaMember").invoke(details);
        initialize((SnowflakeId) annotation, (Member) member, context);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        if (allowAssigned && current != null && !KeyType.isUnset(current)) {
            return current;
        }
        return Objects.requireNonNull(keys).apply(entity);
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return allowAssigned;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    static KeySources sourcesOf(ServiceRegistry services) {
        Object setting = services.requireService(ConfigurationService.class)
                .getSettings()
                .get(SETTING);
        if (setting instanceof KeySources sources) {
            return sources;
        }
        if (setting instanceof IdGenerator generator) {
            return KeySources.only(generator);
        }
        // This is not refused at once, because AOT boots Hibernate at build time, with no generator.
        return type -> () -> {
            throw new IdGenerationException(
                    "@SnowflakeId on " + type.member() + " has no IdGenerator.",
                    "Leave snowflake.enabled on. In a factory that Spring does not build, put an IdGenerator in the"
                            + " Hibernate setting " + SETTING + ".",
                    null);
        };
    }

    /** In a generic superclass, only the mapped class knows the member's type. */
    static KeyType typeOf(SnowflakeId annotation, Member member, @Nullable Class<?> mapped) {
        Class<?> declaring = member.getDeclaringClass();
        Class<?> owner = mapped != null && declaring.isAssignableFrom(mapped) ? mapped : declaring;
        ResolvableType type = member instanceof Field field
                ? ResolvableType.forField(field, owner)
                : ResolvableType.forMethodReturnType((Method) member, owner);
        return KeyType.of(annotation, type.toClass(), AnnotatedMembers.nameOf(member));
    }
}
