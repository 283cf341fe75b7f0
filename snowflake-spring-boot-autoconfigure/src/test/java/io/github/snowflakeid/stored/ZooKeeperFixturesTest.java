package io.github.snowflakeid.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.ZKUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A line has the path of a znode and, if it has any, its data. */
@Tag("full")
class ZooKeeperFixturesTest extends StoreFixtures {

    @AutoClose
    private final ZooKeeperServer server = new ZooKeeperServer();

    ZooKeeperFixturesTest() {
        super("zookeeper.tsv", ZooKeeperServer.Opener.class);
    }

    @Override
    String address() {
        return server.address(server.port());
    }

    @Override
    void wipe() {
        server.wipe();
    }

    @Override
    List<String> dump() throws Exception {
        try (CuratorFramework curator = server.connect()) {
            return ZKUtil.listSubTreeBFS(curator.getZookeeperClient().getZooKeeper(), "/snowflake").stream()
                    .sorted()
                    .map(path -> {
                        byte[] data = Machine.unchecked(() -> curator.getData().forPath(path));
                        return data.length == 0 ? path : path + "\t" + new String(data, UTF_8);
                    })
                    .toList();
        }
    }

    @Override
    void load(List<String> lines) throws Exception {
        try (CuratorFramework curator = server.connect()) {
            for (String line : lines) {
                String[] fields = (line + "\t").split("\t", -1);
                curator.create().forPath(fields[0], fields[1].getBytes(UTF_8));
            }
        }
    }
}
