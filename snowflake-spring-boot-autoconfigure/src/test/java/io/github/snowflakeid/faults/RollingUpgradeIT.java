package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The latest release and today's code share a store. Each successor's clock is behind its predecessor's, so its IDs come out
 * higher only if it has read the mark that the other version wrote.
 */
@Tag("full")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class RollingUpgradeIT {

    private final Path current = Node.library();
    private final Path released = Release.latestJars().get(0);

    @Test
    void bothVersionsShareAMarkFile(@TempDir Path marks) throws Exception {
        try (Rig rig = rig(2, "-Dmarks=" + marks)) {
            List<NodeProcess> both = serveSideBySide(rig);
            both.get(1).stop();
            Rig.awaitIds(both.get(0));
            both.get(0).stop();

            NodeProcess upgraded = start(rig, current, -4);
            Rig.awaitIds(upgraded);
            Machine.kill(upgraded.process);
            NodeProcess rolledBack = start(rig, released, -8);
            Rig.awaitIds(rolledBack);

            rig.finish("rolling upgrade from " + Release.latest() + ", mark file")
                    .assertClean(50_000);
            assertEachStartsAboveTheLast(List.of(both.get(0), upgraded, rolledBack));
        }
    }

    @Test
    void bothVersionsShareAnEtcdPool() throws Exception {
        try (Etcd etcd = Etcd.cluster(1)) {
            assertBothVersionsShare("etcd", "-Detcd=" + etcd.endpoints());
        }
    }

    @Test
    void bothVersionsShareATable() throws Exception {
        try (Database postgres = Database.postgres()) {
            assertBothVersionsShare("PostgreSQL", "-Djdbc=" + postgres.url());
        }
    }

    @Test
    void bothVersionsShareACounter() throws Exception {
        try (Etcd etcd = Etcd.cluster(1);
                Rig rig = new Rig(
                        2, List.of(), none -> "-Detcd=" + etcd.endpoints(), List.of("-Dcounter=100", "-Drate=10000"))) {
            List<NodeProcess> both = List.of(start(rig, released, 0), start(rig, current, 0));
            Rig.waitUntil("both issue", () -> both.stream().allMatch(node -> node.get(Node.ISSUED) > 5_000));

            rig.finish("a counter beside " + Release.latest(), 0).assertClean(10_000);
            assertThat(both.get(0).log() + " " + both.get(1).log()).doesNotContain("went back", "is gone");
        }
    }

    private void assertBothVersionsShare(String store, String storeOption) throws Exception {
        try (Rig rig = rig(2, storeOption)) {
            serveSideBySide(rig);
            rig.finish("beside " + Release.latest() + ", " + store).assertClean(50_000);
        }
        try (Rig rig = rig(1, storeOption)) {
            // With one worker ID, each version takes over from the other after a clean stop, and then after a crash.
            List<NodeProcess> line = new ArrayList<>(List.of(start(rig, released, 0)));
            Rig.awaitIds(line.get(0));
            for (int handover = 1; handover <= 4; handover++) {
                NodeProcess holder = line.get(handover - 1);
                NodeProcess successor = start(rig, handover % 2 == 1 ? current : released, -6);
                rig.awaitExtension();
                if (handover <= 2) {
                    holder.stop();
                } else {
                    Machine.kill(holder.process);
                }
                Rig.awaitIds(successor);
                successor.stepClock(0);
                line.add(successor);
            }
            rig.finish("rolling upgrade from " + Release.latest() + ", " + store)
                    .assertClean(200_000);
            assertEachStartsAboveTheLast(line);
        }
    }

    private List<NodeProcess> serveSideBySide(Rig rig) throws IOException {
        NodeProcess old = start(rig, released, 0);
        Rig.awaitIds(old);
        NodeProcess upgraded = start(rig, current, 0);
        Rig.awaitIds(upgraded);
        rig.awaitService();
        Rig.awaitIds(old);
        return List.of(old, upgraded);
    }

    private static Rig rig(int holders, String storeOption) {
        return new Rig(
                holders,
                List.of(),
                none -> storeOption,
                List.of("-Dpool=" + holders, "-Drate=100000", "-Dreserve=3", "-Dttl=2"));
    }

    private static NodeProcess start(Rig rig, Path library, int clockSeconds) throws IOException {
        NodeProcess node = rig.add(library, clockSeconds);
        Rig.waitUntil("the node runs on " + library, () -> node.log().contains("Library: " + library.toRealPath()));
        return node;
    }

    private static void assertEachStartsAboveTheLast(List<NodeProcess> line) throws IOException {
        for (int i = 1; i < line.size(); i++) {
            assertThat(Ledger.rangeOf(line.get(i)).getMin())
                    .as("the first ID after handover %d", i)
                    .isGreaterThan(Ledger.rangeOf(line.get(i - 1)).getMax());
        }
    }
}
