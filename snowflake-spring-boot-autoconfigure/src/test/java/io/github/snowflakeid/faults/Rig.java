package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.StoreServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Real processes that compete for a few worker IDs, and the faults that can strike one of them. */
final class Rig implements AutoCloseable {

    /** {@code -Dsoak} runs the long forms, with the default lease and reservation. */
    static final boolean SOAK = Boolean.getBoolean("soak");

    private final Path directory = Machine.temporaryDirectory("rig");
    private final List<NodeProcess> nodes = new ArrayList<>();
    private final List<Integer> storePorts;
    private final Function<List<Integer>, String> storeOption;
    private final List<String> options;
    private final int holders;

    /** {@code holders} is how many nodes can serve at once. */
    Rig(int holders, List<Integer> storePorts, Function<List<Integer>, String> storeOption, List<String> options) {
        this.holders = holders;
        this.storePorts = storePorts;
        this.storeOption = storeOption;
        this.options = options;
    }

    /** One more process than there are worker IDs, so that a rival is always waiting. */
    static Rig withRival(List<Integer> storePorts, Function<List<Integer>, String> storeOption) throws IOException {
        Rig rig = SOAK
                ? new Rig(2, storePorts, storeOption, List.of("-Dpool=2", "-Drate=200000"))
                : new Rig(1, storePorts, storeOption, List.of("-Dpool=1", "-Drate=100000", "-Dreserve=3", "-Dttl=2"));
        for (int i = 0; i <= rig.holders; i++) {
            rig.add(0);
        }
        return rig;
    }

    static String storeOption(StoreServer server, int throughPort) {
        return "-Dstore=" + server.opener().getName() + " " + server.address(throughPort);
    }

    static String etcdOption(List<Integer> ports) {
        return ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(",", "-Detcd=", ""));
    }

    NodeProcess add(int clockSeconds) throws IOException {
        return add(Node.library(), clockSeconds);
    }

    NodeProcess add(Path library, int clockSeconds) throws IOException {
        List<Proxy> proxies = storePorts.stream().map(Proxy::new).toList();
        List<String> all = new ArrayList<>(options);
        all.add(storeOption.apply(proxies.stream().map(Proxy::port).toList()));
        nodes.add(new NodeProcess(directory.resolve("node" + nodes.size()), library, proxies, all, clockSeconds));
        return nodes.get(nodes.size() - 1);
    }

    /** The successor's clock is behind, so it lives through the dead holder's time again. */
    void killInABurst() throws IOException {
        NodeProcess holder = holder();
        long before = holder.get(Node.ISSUED);
        holder.burst();
        waitUntil("the burst is under way", () -> holder.get(Node.ISSUED) > before + 1_000_000);
        Machine.kill(holder.process);
        add(-4);
    }

    void pausePastTheLease() {
        NodeProcess holder = holder();
        NodeProcess rival = rival();
        Machine.signal(holder.process, "STOP");
        try {
            awaitIds(rival);
        } finally {
            Machine.signal(holder.process, "CONT");
        }
    }

    void blackHole() {
        NodeProcess holder = holder();
        NodeProcess rival = rival();
        holder.proxies.forEach(Proxy::blackHole);
        awaitRefusal(holder);
        awaitIds(rival);
        holder.proxies.forEach(Proxy::heal);
    }

    void stepClocks() throws IOException {
        NodeProcess holder = holder();
        for (int seconds : new int[] {-8, 3, 0}) {
            holder.stepClock(seconds);
            awaitService();
        }
    }

    NodeProcess holder() {
        awaitSettled();
        return nodes.stream().filter(NodeProcess::holds).findFirst().orElseGet(this::holder);
    }

    NodeProcess rival() {
        awaitSettled();
        return nodes.stream()
                .filter(node -> node.process.isAlive() && !node.holds())
                .findFirst()
                .orElseGet(this::rival);
    }

    /** The minimum of successes that every fault must be followed by. */
    void awaitService() {
        awaitSettled();
        long before = total(Node.ISSUED);
        waitUntil("service returns", () -> total(Node.ISSUED) > before + (SOAK ? 2_000_000 : 50_000));
    }

    /** Waits until the store has confirmed an extension that began after this call, and IDs have followed it. */
    void awaitExtension() {
        // Each holder may have one extension under way already, which proves nothing about the store as it is now.
        long underWay = total(Node.EXTENSIONS) + holders;
        waitUntil("a window is extended", () -> total(Node.EXTENSIONS) > underWay);
        awaitService();
    }

    private void awaitSettled() {
        waitUntil("every worker ID has one holder, in touch with the store", () -> {
            List<NodeProcess> holding =
                    nodes.stream().filter(NodeProcess::holds).toList();
            return holding.size() == holders && holding.stream().allMatch(node -> node.get(Node.STORE_FAILING) == 0);
        });
    }

    static void awaitIds(NodeProcess node) {
        long before = node.get(Node.ISSUED);
        waitUntil("a node issues", () -> node.get(Node.ISSUED) > before + 200);
    }

    static void awaitRefusal(NodeProcess node) {
        long before = node.get(Node.REFUSED);
        waitUntil("a node refuses", () -> node.get(Node.REFUSED) > before);
    }

    static void waitUntil(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(Duration.ofSeconds(SOAK ? 420 : 90))
                .pollInterval(Duration.ofMillis(20))
                .until(condition);
    }

    long total(int field) {
        return nodes.stream().mapToLong(node -> node.get(field)).sum();
    }

    /** Stops the nodes and checks their records. */
    Ledger finish(String title) throws Exception {
        return finish(title, 12);
    }

    Ledger finish(String title, int sequenceBits) throws Exception {
        for (NodeProcess node : nodes) {
            node.stop();
            assertThat(node.process.exitValue()).as("%s", node.log()).isIn(0, 137);
        }
        Ledger ledger = Ledger.of(nodes, sequenceBits);
        System.out.println("FIGURE " + title + ": " + ledger);
        return ledger;
    }

    @Override
    public void close() throws IOException {
        for (NodeProcess node : nodes) {
            Machine.kill(node.process);
            for (Proxy proxy : node.proxies) {
                proxy.close();
            }
        }
        Machine.delete(directory);
    }
}
