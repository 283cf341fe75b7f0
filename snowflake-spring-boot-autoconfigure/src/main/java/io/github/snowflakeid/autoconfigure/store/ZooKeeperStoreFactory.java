package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.internal.beans.Stores;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The zookeeper strategy. No class of Curator is loaded unless it is chosen. */
final class ZooKeeperStoreFactory extends AbstractStoreFactory {

    static final String CLIENT = "org.apache.curator.framework.CuratorFramework";

    ZooKeeperStoreFactory(ConfigurableListableBeanFactory beans) {
        super("zookeeper", beans);
    }

    @Override
    public Optional<String> offer() {
        return offerWith(CLIENT, "");
    }

    @Override
    public MarkStore open() {
        requireLibrary("org.apache.curator:curator-framework", CLIENT);
        ZooKeeperProperties zookeeper = TypedValues.of(beans, ZooKeeperProperties.class);
        String root = zookeeper.root();
        String connectString = zookeeper.connectString();
        if (connectString != null
                && beans.getBeanProvider(CuratorFramework.class).getIfUnique() == null) {
            return new ZooKeeperMarkStore(connectString, root);
        }
        CuratorFramework curator = uniqueBean(
                        CuratorFramework.class, "Make one @Primary, or set snowflake.zookeeper.connect-string.")
                .orElseThrow(() -> refusal(
                        "no server is named.",
                        "Set snowflake.zookeeper.connect-string, or define a CuratorFramework bean."));
        return new ZooKeeperMarkStore(Stores.keepOpen(beans, CuratorFramework.class, curator), root);
    }
}
