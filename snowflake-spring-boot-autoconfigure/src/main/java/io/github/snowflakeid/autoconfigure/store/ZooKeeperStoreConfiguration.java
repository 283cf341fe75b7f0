package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.StoreFactory;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;

/** The zookeeper strategy. No class of Curator is loaded unless it is chosen. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ZooKeeperProperties.class)
@ImportRuntimeHints(ZooKeeperStoreConfiguration.Hints.class)
class ZooKeeperStoreConfiguration implements StoreFactory {

    private static final String CLIENT = "org.apache.curator.framework.CuratorFramework";

    private final ConfigurableListableBeanFactory beans;

    ZooKeeperStoreConfiguration(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public String name() {
        return "zookeeper";
    }

    @Override
    public MarkStore open() {
        requireLibrary("org.apache.curator:curator-framework", CLIENT, beans.getBeanClassLoader());
        ZooKeeperProperties zookeeper = beans.getBean(ZooKeeperProperties.class);
        String root = TypedValues.resolved("zookeeper.root", zookeeper.root());
        CuratorFramework curator = beans.getBeanProvider(CuratorFramework.class).getIfUnique();
        if (curator != null) {
            return new ZooKeeperMarkStore(Stores.keepOpen(beans, CuratorFramework.class, curator), root);
        }
        String connectString = zookeeper.connectString();
        if (connectString != null) {
            return new ZooKeeperMarkStore(TypedValues.resolved("zookeeper.connect-string", connectString), root);
        }
        String[] names = beans.getBeanNamesForType(CuratorFramework.class);
        throw names.length == 0
                ? refusal(
                        "no server is named.",
                        "Set snowflake.zookeeper.connect-string, or define a CuratorFramework bean.")
                : ambiguity(
                        CuratorFramework.class, names, "Make one @Primary, or set snowflake.zookeeper.connect-string.");
    }

    /** A native image finds a class by its name only if it was told to. */
    static final class Hints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.reflection().registerTypeIfPresent(loader, CLIENT);
        }
    }
}
