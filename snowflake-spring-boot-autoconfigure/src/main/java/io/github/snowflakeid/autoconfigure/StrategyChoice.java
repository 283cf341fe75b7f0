package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.internal.SettingException;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** The strategy in use, and the store that was opened for it, if any. */
record StrategyChoice(
        String name, WorkerIdStrategy strategy, @Nullable MarkStore opened) implements AutoCloseable {

    static final String BEAN_NAME = "snowflakeStrategyChoice";

    static StrategyChoice make(
            SnowflakeProperties properties, SettingsReader settings, ConfigurableListableBeanFactory beans) {
        String name = properties.strategy();
        if (name == null) {
            WorkerIdStrategy own = beans.getBeanProvider(WorkerIdStrategy.class).getIfAvailable();
            if (own != null) {
                return new StrategyChoice("custom", CloseLast.keepOpen(beans, WorkerIdStrategy.class, own), null);
            }
            name = implied(properties, settings, beans);
        }
        return switch (name) {
            case "static" -> new StrategyChoice(name, fixed(properties), null);
            case "hostname" -> new StrategyChoice(name, hashed(properties), null);
            default -> {
                MarkStore store = offer(name, beans).open(settings);
                yield new StrategyChoice(name, store, store);
            }
        };
    }

    private static String implied(SnowflakeProperties properties, SettingsReader settings, BeanFactory beans) {
        boolean etcd = !settings.endpoints().isEmpty()
                || beans.getBeanProvider(EtcdConnectionDetails.class).getIfAvailable() != null;
        if (etcd && properties.workerId() != null) {
            throw new SettingException(
                    "snowflake.worker-id (" + properties.workerId() + ") and snowflake.etcd.endpoints are both set, and"
                            + " each implies a strategy.",
                    "Remove one, or set snowflake.strategy to static or etcd.");
        }
        return etcd ? "etcd" : properties.workerId() != null ? "static" : "hostname";
    }

    private static WorkerIdStrategy fixed(SnowflakeProperties properties) {
        if (properties.workerId() == null) {
            throw new SettingException(
                    "strategy",
                    "static",
                    "snowflake.worker-id is not set.",
                    "Give each host its own snowflake.worker-id.");
        }
        return WorkerIdStrategy.fixed(properties.workerId());
    }

    private static WorkerIdStrategy hashed(SnowflakeProperties properties) {
        String name = properties.hostname();
        if (name == null) {
            return WorkerIdStrategy.hostname();
        }
        // Either would be the same text on every host, and so give all of them one worker ID.
        if (name.contains("${") || name.toLowerCase(Locale.ROOT).contains(".snowflakecomputing.")) {
            throw new SettingException(
                    "hostname",
                    name,
                    "an unresolved placeholder or a data warehouse's address, not this host's name.",
                    "Give this host's name or remove the key, or set snowflake.strategy to another strategy.");
        }
        return WorkerIdStrategy.hostname(name);
    }

    private static StrategyOffer offer(String name, BeanFactory beans) {
        return beans.getBeanProvider(StrategyOffer.class).stream()
                .filter(offer -> offer.name().equals(name))
                .findFirst()
                // Only etcd needs a library.
                .orElseThrow(() -> new SettingException(
                        "strategy",
                        name,
                        "io.etcd:jetcd-core is not on the class path.",
                        "Add io.etcd:jetcd-core (or stop excluding it), or choose another strategy."));
    }

    /** Warns that nobody chose the hostname strategy, with its odds. */
    static void warnOfDefault(SnowflakeProperties properties, IdLayout layout, Environment environment) {
        int max = Objects.requireNonNullElse(properties.maxWorkerId(), (1 << layout.workerBits()) - 1);
        int pool = max - properties.minWorkerId() + 1;
        String kubernetes = environment.containsProperty("KUBERNETES_SERVICE_HOST")
                ? " On Kubernetes, a Deployment's pods draw again at every rollout; the pods of one StatefulSet do not"
                        + " collide."
                : "";
        LogFactory.getLog(SnowflakeAutoConfiguration.class)
                .warn("No snowflake.strategy is set, so the worker ID is a hash of the host name. Two hosts with the"
                        + " same hash can repeat IDs: in this pool of " + pool + " the odds are " + odds(10, pool)
                        + "% for 10 hosts and " + odds(38, pool) + "% for 38." + kubernetes
                        + " For more than one host, set snowflake.etcd.endpoints, snowflake.strategy=jdbc or a distinct"
                        + " snowflake.worker-id. To accept the odds, set snowflake.strategy=hostname.");
    }

    private static long odds(int hosts, int pool) {
        double distinct = 1;
        for (int i = 0; i < hosts; i++) {
            distinct *= Math.max(0, 1 - (double) i / pool);
        }
        return Math.round(100 * (1 - distinct));
    }

    @Override
    public void close() {
        if (opened != null) {
            opened.close();
        }
    }
}
