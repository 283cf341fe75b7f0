package io.github.snowflakeid.testing;

import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryForever;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** A ZooKeeper server in a JVM of its own, run from the test class path. */
public final class ZooKeeperServer implements StoreServer {

    private final Path directory = Machine.temporaryDirectory("zookeeper");
    private final int port = Machine.freePort();
    private final List<String> jvm = new ArrayList<>();
    private Process process;

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String connectString) {
            return new ZooKeeperMarkStore(connectString, "/snowflake");
        }
    }

    /** The server's process, which ends when the tests' JVM does. */
    public static final class Main {
        public static void main(String[] arguments) throws IOException {
            new Thread(() -> QuorumPeerMain.main(arguments)).start();
            System.in.transferTo(OutputStream.nullOutputStream());
            Runtime.getRuntime().halt(0);
        }
    }

    /** Starts a standalone server with these further lines in its configuration file. */
    public ZooKeeperServer(String... settings) {
        this(1, List.of(settings));
        start();
    }

    private ZooKeeperServer(int id, List<String> settings) {
        List<String> lines = new ArrayList<>(List.of(
                "dataDir=" + directory.toString().replace('\\', '/'),
                "clientPort=" + port,
                "clientPortAddress=127.0.0.1",
                "admin.enableServer=false",
                "maxClientCnxns=0",
                "preAllocSize=1024",
                "tickTime=1000",
                "initLimit=30",
                "syncLimit=10"));
        lines.addAll(settings);
        Machine.unchecked(() -> Files.writeString(directory.resolve("myid"), Integer.toString(id)));
        Machine.unchecked(() -> Files.write(directory.resolve("zoo.cfg"), lines));
    }

    /** A server that admits only clients which log in with SASL. */
    public static ZooKeeperServer withJaas(Path file) {
        ZooKeeperServer server = new ZooKeeperServer(
                1,
                List.of(
                        "authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider",
                        "sessionRequireClientSASLAuth=true"));
        server.jvm.addAll(List.of("-Djava.security.auth.login.config=" + file, "-Dzookeeper.fips-mode=false"));
        server.start();
        return server;
    }

    public static List<ZooKeeperServer> ensembleOfThree() {
        List<String> peers = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> "server." + id + "=127.0.0.1:" + Machine.freePort() + ":" + Machine.freePort())
                .toList();
        List<ZooKeeperServer> servers = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> new ZooKeeperServer(id, peers))
                .toList();
        servers.forEach(ZooKeeperServer::launch);
        servers.forEach(ZooKeeperServer::awaitService);
        return servers;
    }

    /** A client as an application might make it, which never gives up. */
    public static CuratorFrameworkFactory.Builder client(String connectString) {
        return CuratorFrameworkFactory.builder()
                .connectString(connectString)
                .ensembleTracker(false)
                .retryPolicy(new RetryForever(100));
    }

    /** A started client with no login, for looking at the znodes. */
    public CuratorFramework connect() {
        CuratorFramework curator =
                client(address(port)).retryPolicy(new RetryNTimes(3, 500)).build();
        curator.start();
        return curator;
    }

    public String[] springProperties() {
        return new String[] {"snowflake.strategy=zookeeper", "snowflake.zookeeper.connect-string=" + address(port)};
    }

    /** The server's own report, with its mode and the number of requests that it has received. */
    public String report() {
        return Machine.unchecked(() -> FourLetterWordMain.send4LetterWord("127.0.0.1", port, "srvr"));
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String address(int throughPort) {
        return "127.0.0.1:" + throughPort;
    }

    @Override
    public Class<Opener> opener() {
        return Opener.class;
    }

    @Override
    public void crash() {
        Machine.kill(process);
    }

    @Override
    public void start() {
        launch();
        awaitService();
    }

    private void launch() {
        List<String> command = Machine.java(jvm.toArray(String[]::new));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                directory.resolve("zoo.cfg").toString()));
        process = Machine.start(command, directory.resolve("server.log"));
    }

    private void awaitService() {
        await().atMost(Duration.ofMinutes(2))
                .failFast(() -> {
                    if (!process.isAlive()) {
                        throw new AssertionError(Files.readString(directory.resolve("server.log")));
                    }
                })
                .ignoreExceptionsInstanceOf(IllegalStateException.class)
                .until(() -> report().contains("Mode: "));
    }

    /** Copies the data directory. The result kills the server, and starts it on that copy. */
    public Runnable backUp() {
        Path data = directory.resolve("version-2");
        Path copy = directory.resolve("backup");
        Machine.run(List.of("cp", "-R", data.toString(), copy.toString()));
        return () -> {
            crash();
            Machine.delete(data);
            Machine.unchecked(() -> Files.move(copy, data));
            start();
        };
    }

    /** It deletes in one transaction, because holders would write their marks back while it went on. */
    @Override
    public void wipe() {
        try (CuratorFramework curator = connect()) {
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
                var handle = curator.getZookeeperClient().getZooKeeper();
                if (handle.exists("/snowflake", false) != null) {
                    List<Op> deletions = new ArrayList<>();
                    ZKUtil.listSubTreeBFS(handle, "/snowflake").forEach(path -> deletions.add(0, Op.delete(path, -1)));
                    handle.multi(deletions);
                }
                return true;
            });
        }
    }

    @Override
    public void close() {
        crash();
        Machine.delete(directory);
    }
}
