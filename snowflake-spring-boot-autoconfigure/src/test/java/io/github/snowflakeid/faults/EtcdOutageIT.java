package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, unit = TimeUnit.MINUTES)
@Tag("full")
class EtcdOutageIT {

    @Test
    void anOutageInsideTheWindowAndAStepBackRefuseNoCall() throws Exception {
        Duration outage = Duration.ofSeconds(Rig.SOAK ? 180 : 15);
        try (Etcd etcd = Etcd.cluster(3);
                Rig rig = new Rig(1, List.of(), none -> "-Detcd=" + etcd.endpoints(), List.of("-Drate=100"))) {
            NodeProcess node = rig.add(0);
            Rig.awaitIds(node);
            node.stepClock(-9);
            Rig.awaitIds(node);

            // First the quorum goes, then the last member.
            Duration cpu = node.cpuTime();
            Machine.kill(etcd.member(0));
            Machine.kill(etcd.member(1));
            serveFor(outage.dividedBy(3), node);
            Rig.waitUntil("the outage is noticed", () -> node.get(Node.STORE_FAILING) == 1);
            etcd.killAll();
            serveFor(outage.multipliedBy(2).dividedBy(3), node);
            cpu = node.cpuTime().minus(cpu);
            etcd.startAll();
            Rig.waitUntil("it recovers", () -> node.get(Node.STORE_FAILING) == 0);

            assertThat(node.get(Node.REFUSED)).isZero();
            rig.finish("outage of " + outage.toSeconds() + " s and a 9 s step back")
                    .assertClean(500);
            System.out.println("FIGURE CPU time of the process in that outage: " + cpu.toMillis() + " ms");
            assertThat(node.log()).filteredOn(line -> line.contains("WARN")).hasSize(1);
            assertThat(node.log())
                    .filteredOn(line -> line.contains("Recovered"))
                    .hasSize(1);
        }
    }

    @Test
    void afterAnOutageLongerThanTheWindowServiceReturns() throws Exception {
        List<String> options = Rig.SOAK ? List.of("-Drate=100") : List.of("-Drate=100", "-Dreserve=3");
        try (Etcd etcd = Etcd.cluster(1);
                Rig rig = new Rig(1, List.of(), none -> "-Detcd=" + etcd.endpoints(), options)) {
            NodeProcess node = rig.add(0);
            Rig.awaitIds(node);
            etcd.killAll();
            Rig.awaitRefusal(node);
            long issued = node.get(Node.ISSUED);

            long start = System.nanoTime();
            etcd.startAll();
            Rig.waitUntil("service returns", () -> node.get(Node.ISSUED) > issued);
            long millis = (System.nanoTime() - start) / 1_000_000;

            System.out.println("FIGURE from launching etcd again to the first ID: " + millis + " ms");
            if (Rig.SOAK) {
                assertThat(millis).isLessThan(5_000);
            }
            etcd.killAll();
            rig.finish("outage longer than the window").assertClean(200);
        }
    }

    private static void serveFor(Duration time, NodeProcess node) {
        long end = System.nanoTime() + time.toNanos();
        Rig.waitUntil("the time is up", () -> System.nanoTime() > end || !node.holds());
    }
}
