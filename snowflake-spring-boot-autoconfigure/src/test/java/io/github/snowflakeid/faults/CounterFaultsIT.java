package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.PostgresServer;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.testing.StoreServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three processes take numbers from one counter, in blocks so small that their reservations race. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@Tag("full")
class CounterFaultsIT {

    private static final int PROCESSES = 3;
    private static final long BLOCK = Rig.SOAK ? 10_000 : 100;
    private static final List<String> OPTIONS = List.of("-Dcounter=" + BLOCK, "-Drate=" + 100 * BLOCK);

    /** More than a process can have in hand, so it must have reserved again. */
    private static final long AFTER_A_FAULT = 5 * BLOCK;

    private static final long MINIMUM = Rig.SOAK ? 50_000_000 : 10_000;

    private final List<NodeProcess> running = new ArrayList<>();

    @Test
    void mixedFaultsOnEtcdRepeatNoNumber() throws Exception {
        try (Etcd etcd = Etcd.cluster(1);
                Rig rig = new Rig(PROCESSES, List.of(etcd.port(0)), Rig::etcdOption, OPTIONS)) {
            mixedFaults("etcd", rig, etcd::killAll, etcd::startAll);
        }
    }

    @Test
    void mixedFaultsOnPostgresRepeatNoNumber() throws Exception {
        try (StoreServer server = new PostgresServer();
                Rig rig = new Rig(
                        PROCESSES, List.of(server.port()), ports -> Rig.storeOption(server, ports.get(0)), OPTIONS)) {
            mixedFaults("PostgreSQL", rig, server::crash, server::start);
        }
    }

    private void mixedFaults(String store, Rig rig, Runnable crashServer, Runnable startServer) throws Exception {
        replenish(rig);
        int rounds = 0;
        do {
            blackHoleAndKill(rig);
            pauseAndRestartCleanly(rig);
            crashServer.run();
            awaitRefusals(running);
            startServer.run();
            awaitService(running);
            rounds++;
        } while (Rig.SOAK && rounds < 2);
        Rig.waitUntil("enough numbers are issued", () -> rig.total(Node.ISSUED) >= MINIMUM + AFTER_A_FAULT);

        // The processes stop one by one, so each give-back but the last races a rival.
        rig.finish("A counter on " + store + ", mixed faults", 0).assertClean(MINIMUM);
        System.out.println("FIGURE A counter on " + store + ": " + rig.total(Node.RESERVATIONS) + " reservations, "
                + rig.total(Node.LOST_RACES) + " lost races, " + rig.total(Node.GIVE_BACKS) + " give-backs");
        assertThat(rig.total(Node.LOST_RACES)).isPositive();
    }

    /** While one process is cut off, another is killed in a burst and replaced. */
    private void blackHoleAndKill(Rig rig) throws IOException {
        NodeProcess cutOff = running.get(0);
        NodeProcess killed = running.get(1);
        cutOff.proxies.forEach(Proxy::blackHole);
        killed.burst();
        awaitService(List.of(killed));
        Machine.kill(killed.process);
        running.set(1, rig.add(0));
        awaitService(running.subList(1, PROCESSES));
        awaitRefusals(List.of(cutOff));
        cutOff.proxies.forEach(Proxy::heal);
        awaitService(running);
    }

    /** With its rivals frozen, the last write is the stopping process's own, so the store takes its give-back. */
    private void pauseAndRestartCleanly(Rig rig) throws Exception {
        long before = rig.total(Node.GIVE_BACKS);
        // A process may stop at a moment when it has nothing in hand.
        for (int tries = 0; tries < 10 && rig.total(Node.GIVE_BACKS) == before; tries++) {
            NodeProcess stopping = running.remove(0);
            running.forEach(node -> Machine.signal(node.process, "STOP"));
            try {
                awaitService(List.of(stopping));
                stopping.stop();
            } finally {
                running.forEach(node -> Machine.signal(node.process, "CONT"));
            }
            replenish(rig);
        }
        assertThat(rig.total(Node.GIVE_BACKS)).isGreaterThan(before);
    }

    private void replenish(Rig rig) throws IOException {
        while (running.size() < PROCESSES) {
            running.add(rig.add(0));
        }
        awaitService(running);
    }

    private static void awaitService(List<NodeProcess> nodes) {
        awaitGrowth("service returns", nodes, Node.ISSUED, AFTER_A_FAULT);
    }

    private static void awaitRefusals(List<NodeProcess> nodes) {
        awaitGrowth("a process refuses", nodes, Node.REFUSED, 1);
    }

    private static void awaitGrowth(String what, List<NodeProcess> nodes, int field, long growth) {
        long[] before = nodes.stream().mapToLong(node -> node.get(field)).toArray();
        for (int i = 0; i < before.length; i++) {
            NodeProcess node = nodes.get(i);
            long goal = before[i] + growth;
            Rig.waitUntil(what, () -> node.get(field) >= goal);
        }
    }
}
