package io.github.snowflakeid.worker.zookeeper;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.OwnClient;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;

/** The client of an application that has none. */
final class OwnCurator {

    /** Nothing of ours ends with a session. This only decides how soon the client leaves a silent server. */
    private static final int SESSION_MILLIS = 10_000;

    private OwnCurator() {}

    static OwnClient<CuratorFramework> of(String connectString) {
        check(connectString);
        return OwnClient.of(() -> start(connectString), CuratorFramework::close);
    }

    private static CuratorFramework start(String connectString) {
        ZKClientConfig config = new ZKClientConfig();
        // This limits closing, which is the only request that blocks.
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Long.toString(ZooKeeperCall.LIMIT.toMillis()));
        CuratorFramework curator = CuratorFrameworkFactory.builder()
                .connectString(connectString)
                // The addresses by which the servers know each other may be out of the client's reach.
                .ensembleTracker(false)
                .sessionTimeoutMs(SESSION_MILLIS)
                .connectionTimeoutMs((int) ZooKeeperCall.LIMIT.toMillis())
                .waitForShutdownTimeoutMs((int) ZooKeeperCall.LIMIT.toMillis())
                .retryPolicy(new RetryNTimes(0, 0))
                .zookeeperFactory(
                        (servers, timeout, watcher, readOnly) -> new ZooKeeper(servers, timeout, watcher, config))
                .build();
        curator.start();
        return curator;
    }

    private static void check(String connectString) {
        SettingException refusal = new SettingException(
                "zookeeper.connect-string",
                connectString,
                "not a list of servers.",
                "Write host:port,host:port with no scheme, and then a /chroot if you use one.");
        boolean valid;
        try {
            var servers = new ConnectStringParser(connectString).getServerAddresses();
            valid = !servers.isEmpty()
                    && servers.stream()
                            .noneMatch(server -> server.getHostString().isBlank());
        } catch (IllegalArgumentException e) {
            throw refusal.because(e);
        }
        if (!valid) {
            throw refusal;
        }
    }
}
