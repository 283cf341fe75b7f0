package io.github.snowflakeid.worker.zookeeper;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Timeout(120)
@Tag("full")
class ZooKeeperStrategyTest {

    private static final int TLS_PORT = Machine.freePort();

    @TempDir
    static Path directory;

    private static ZooKeeperServer server;
    private static CuratorFramework operator;
    private static String address;

    @BeforeAll
    static void start() {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String options =
                "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1,dns:localhost -storepass secret -keystore";
        List<String> command = new ArrayList<>(List.of(options.split(" ", -1)));
        command.add(0, keytool);
        command.add(keyStore());
        Machine.run(command);
        server = new ZooKeeperServer(
                "secureClientPort=" + TLS_PORT,
                "secureClientPortAddress=127.0.0.1",
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                "ssl.clientAuth=none",
                "ssl.keyStore.location=" + keyStore(),
                "ssl.keyStore.password=secret");
        operator = server.connect();
        address = server.address(server.port());
    }

    @AfterAll
    static void stop() {
        operator.close();
        server.close();
    }

    @Test
    void aConnectStringIsEnoughAndTheWorkerIsFreedAtShutdown() throws Exception {
        runner().withPropertyValues(server.springProperties())
                .run(context ->
                        assertThat(Contexts.nextParts(context).workerId()).isZero());

        assertThat(operator.getData().forPath("/snowflake/default/marks%2F0"))
                .asString()
                .endsWith(" released");
    }

    @Test
    void aConnectStringDoesNotChooseTheStrategy() throws Exception {
        Contexts.runner(directory)
                .withPropertyValues("snowflake.zookeeper.connect-string=" + address, "snowflake.zookeeper.root=/unused")
                .run(context -> assertThat(Contexts.nextParts(context)).isNotNull());

        assertThat(operator.checkExists().forPath("/unused")).isNull();
    }

    @Test
    void theBeansChrootNamespaceAndAclsApplyAndAWrongPasswordIsRefused() throws Exception {
        operator.create().forPath("/jail");
        withBean(owner("right")).run(context -> assertThat(context).hasNotFailed());

        try (CuratorFramework owner = ZooKeeperServer.client(address)
                .authorization("digest", "shop:right".getBytes(UTF_8))
                .build()) {
            owner.start();
            assertThat(owner.getData().forPath("/jail/shop/snowflake/default/marks%2F0"))
                    .asString()
                    .endsWith(" released");
            for (String path : ZKUtil.listSubTreeBFS(owner.getZookeeperClient().getZooKeeper(), "/jail/shop")) {
                assertThat(owner.getACL().forPath(path))
                        .singleElement()
                        .matches(acl -> acl.getId().getId().startsWith("shop:"));
            }
        }
        withBean(owner("not-the-one"))
                .run(context -> assertFailure(context)
                        .contains("denied access", "create, read and write on /shop/snowflake")
                        .doesNotContain("not-the-one"));
        withBean(ZooKeeperServer.client(address + "/jail").namespace("other").aclProvider(new CreatorOnly()))
                .run(context -> assertFailure(context).contains("refused the ACL", "needs a login"));
    }

    @Test
    void aFailedLoginStopsStartUp() {
        withBean(ZooKeeperServer.client(address).authorization("no-such-scheme", new byte[1]))
                .run(context -> assertFailure(context).contains("The login to ZooKeeper", "JAAS"));
    }

    @Test
    void aCertificateMustBeTrusted() throws Exception {
        withBean(tls(new ZKClientConfig()))
                .run(context -> assertFailure(context).contains("is not trusted", "zookeeper.ssl.trustStore.location"));

        Path authority = directory.resolve("authority.pem");
        ZKClientConfig trusting = new ZKClientConfig();
        trusting.setProperty("zookeeper.ssl.trustStore.location", authority.toString());
        withBean(tls(trusting)).run(context -> assertFailure(context).contains("cannot be loaded"));

        byte[] certificate = KeyStore.getInstance(new File(keyStore()), "secret".toCharArray())
                .getCertificate("mykey")
                .getEncoded();
        Files.writeString(
                authority,
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\n-----END CERTIFICATE-----\n");
        withBean(tls(trusting))
                .withPropertyValues("snowflake.namespace=tls")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "connect-string=SERVER/absent | Create that znode",
                "connect-string=SERVER/end/   | not a list of servers",
                "connect-string=zk://SERVER   | not a list of servers",
                "connect-string=,             | not a list of servers",
                "connect-string=              | no server is named",
                "root=snowflake               | snowflake.zookeeper.root is 'snowflake'",
                "root=/                       | snowflake.zookeeper.root is '/'",
                "root=/${nowhere}             | an unresolved placeholder"
            })
    void aWrongSettingStopsStartUp(String setting, String message) {
        runner().withPropertyValues(server.springProperties())
                .withPropertyValues("snowflake.zookeeper." + setting.replace("SERVER", address))
                .run(context -> assertFailure(context).contains(message));
    }

    @Test
    void aMissingLibraryAndAnUnusableBeanStopStartUp() {
        runner().withClassLoader(new FilteredClassLoader("org.apache.curator"))
                .run(context -> assertFailure(context).contains("Add org.apache.curator:curator-framework"));
        ApplicationContextRunner one =
                runner().withBean("one", CuratorFramework.class, ZooKeeperServer.client(address)::build);
        one.run(context -> assertFailure(context).contains("is not started"));
        one.withBean("two", CuratorFramework.class, ZooKeeperServer.client(address)::build)
                .run(context -> assertFailure(context).contains("[one, two]", "@Primary"));
    }

    /** A failure that was retried would outlast the time limit of its test. */
    private static ApplicationContextRunner runner() {
        return Contexts.runner(directory)
                .withPropertyValues(
                        "snowflake.strategy=zookeeper", "snowflake.max-worker-id=0", "snowflake.acquire-timeout=5m");
    }

    private static ApplicationContextRunner withBean(CuratorFrameworkFactory.Builder client) {
        return runner().withBean(CuratorFramework.class, () -> {
            CuratorFramework curator = client.build();
            curator.start();
            return curator;
        });
    }

    private static CuratorFrameworkFactory.Builder owner(String password) {
        return ZooKeeperServer.client(address + "/jail")
                .namespace("shop")
                .authorization("digest", ("shop:" + password).getBytes(UTF_8))
                .aclProvider(new CreatorOnly());
    }

    private static CuratorFrameworkFactory.Builder tls(ZKClientConfig config) {
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        return ZooKeeperServer.client(server.address(TLS_PORT)).zkClientConfig(config);
    }

    private static String keyStore() {
        return directory.resolve("server.p12").toString().replace('\\', '/');
    }

    private static final class CreatorOnly implements ACLProvider {

        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return getDefaultAcl();
        }
    }
}
