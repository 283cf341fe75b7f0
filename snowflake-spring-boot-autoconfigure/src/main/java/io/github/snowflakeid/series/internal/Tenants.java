package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Refuses a call with no scope where it would give several tenants one series. */
final class Tenants {

    private static final boolean HIBERNATE = ClassUtils.isPresent(
                    "org.hibernate.Session", Tenants.class.getClassLoader())
            && ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", Tenants.class.getClassLoader());

    private Tenants() {}

    static void refuseInATenantsSession(SeriesSettings settings) {
        if (HIBERNATE && Sessions.anyHasATenantColumn()) {
            throw refusal(
                    settings,
                    "was called with no scope, and Hibernate keeps several tenants in these tables (@TenantId).",
                    "Call scope(tenant). If the series is in use, first give each scope its last number with continueAfter.");
        }
    }

    static IllegalStateException tableInAnotherSchema(SeriesSettings settings) {
        return refusal(
                settings,
                "was called with no scope, and the first schema of the search path has no table snowflake_series.",
                "Call scope(tenant), or create the table in that schema. If the series is in use, first give each tenant"
                        + " its last number with continueAfter. The table is: " + SeriesTable.ddl());
    }

    private static IllegalStateException refusal(SeriesSettings settings, String problem, String fix) {
        return new IllegalStateException(Messages.of(
                settings.title + " " + problem + " All tenants would share its numbers.",
                "If they should, set " + settings.key("shared") + "=true. Otherwise: " + fix));
    }

    /** It stands apart because it needs Hibernate's classes. */
    private static final class Sessions {

        /** Hibernate defines this filter for a model with {@code @TenantId}. */
        private static final String TENANT_FILTER = "_tenantId";

        static boolean anyHasATenantColumn() {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof EntityManagerHolder holder
                        && holder.getEntityManager().getDelegate() instanceof SharedSessionContractImplementor session
                        && session.getTenantIdentifierValue() != null
                        && session.getFactory().getDefinedFilterNames().contains(TENANT_FILTER)) {
                    return true;
                }
            }
            return false;
        }
    }
}
