package io.github.snowflakeid.persistence.internal.hibernate;

import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.springframework.util.ClassUtils;

/**
 * Makes Hibernate 6 call our generator for a typed ID. That version ignores a generator on a whole embedded key unless
 * the key also names a strategy, and it has decided so before any integrator runs. Hibernate 7 has no such strategies.
 */
public final class HibernateTypedKeys implements AdditionalMappingContributor {

    /** Called by Hibernate. */
    public HibernateTypedKeys() {}

    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        for (PersistentClass entity : metadata.getEntityBindings()) {
            if (entity.getIdentifier() instanceof Component key
                    && AnnotatedMembers.hasAnnotatedKey(entity)
                    && ClassUtils.hasMethod(Component.class, "setIdentifierGeneratorStrategy", String.class)) {
                key.setIdentifierGeneratorStrategy("snowflake");
            }
        }
    }
}
