package io.github.snowflakeid.persistence.internal.springdata;

import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeyFiller;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.context.MappingContext;

/** Stops start-up where a Spring Data entity misuses {@link SnowflakeId}, or is of a kind that would ignore it. */
public final class SpringDataCheck implements SmartInitializingSingleton {

    // JDBC and R2DBC share the relational one.
    private static final String RELATIONAL =
            "org.springframework.data.relational.core.mapping.RelationalMappingContext";
    private static final String MONGO = "org.springframework.data.mongodb.core.mapping.MongoMappingContext";
    private static final String JPA = "org.springframework.data.jpa.mapping.JpaMetamodelMappingContext";

    private final KeySources sources;
    private final ObjectProvider<MappingContext<?, ?>> contexts;

    public SpringDataCheck(KeySources sources, ObjectProvider<MappingContext<?, ?>> contexts) {
        this.sources = sources;
        this.contexts = contexts;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<MappingContext<?, ?>> all = contexts.orderedStream().toList();
        if (all.stream().allMatch(context -> is(context, JPA))) {
            return;
        }
        KeyFiller filler = new KeyFiller(sources);
        Set<Class<?>> filled = new HashSet<>();
        all.stream().filter(SpringDataCheck::isFilled).forEach(context -> filled.addAll(entitiesOf(context)));
        filled.forEach(filler::check);
        for (MappingContext<?, ?> context : all) {
            if (!isFilled(context) && !is(context, JPA)) {
                for (Class<?> entity : entitiesOf(context)) {
                    if (!filled.contains(entity) && !isJpa(entity, all)) {
                        refuseIfAnnotated(filler.ownMembers(entity), context);
                    }
                }
            }
        }
    }

    /** Children are left to their own turn, since a context lists them too and one may be stored elsewhere. */
    private static void refuseIfAnnotated(List<KeyType> members, MappingContext<?, ?> context) {
        if (!members.isEmpty()) {
            throw members.get(0)
                    .misuse(
                            "would be ignored: the entity belongs to a "
                                    + context.getClass().getSimpleName()
                                    + ", and only Spring Data JPA, JDBC, R2DBC and MongoDB are supported",
                            "Remove the annotation, and set the value from IdGenerator.nextId() before saving.");
        }
    }

    /** JPA's context lists only the entities that it was asked about, and knows no class that is not mapped. */
    private static boolean isJpa(Class<?> entity, List<MappingContext<?, ?>> all) {
        return all.stream().anyMatch(context -> is(context, JPA) && context.getPersistentEntity(entity) != null);
    }

    private static List<Class<?>> entitiesOf(MappingContext<?, ?> context) {
        return context.getPersistentEntities().stream()
                .<Class<?>>map(PersistentEntity::getType)
                .toList();
    }

    private static boolean isFilled(MappingContext<?, ?> context) {
        return is(context, RELATIONAL) || is(context, MONGO);
    }

    private static boolean is(MappingContext<?, ?> context, String kind) {
        for (Class<?> type = context.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(kind)) {
                return true;
            }
        }
        return false;
    }
}
