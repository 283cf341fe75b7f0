package io.github.snowflakeid.persistence.internal.hibernate;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.Version;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.springframework.util.ClassUtils;

/** Hands each factory's {@link SnowflakeId} columns to {@link HibernateColumns}, or stops start-up if it cannot. */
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
            List<HibernateColumn> found = type == null ? List.of() : ColumnSearch.columnsOf(entity, sources);
            if (!found.isEmpty()) {
                columns.put(type, found);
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
}
