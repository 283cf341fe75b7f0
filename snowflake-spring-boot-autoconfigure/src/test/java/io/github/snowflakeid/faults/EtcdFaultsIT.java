package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

@Timeout(value = 60, unit = TimeUnit.MINUTES)
@Tag("full")
class EtcdFaultsIT {

    private static final String OWNERS = "/snowflake/default/owners/";

    @Test
    void mixedFaultsRepeatNoId() throws Throwable {
        long minimum = Rig.SOAK ? 100_000_000 : 1_000_000;
        try (Etcd etcd = Etcd.cluster(3);
                Rig rig = Rig.withRival(List.of(etcd.port(0), etcd.port(1), etcd.port(2)), Rig::etcdOption)) {
            Map<String, Executable> faults = faults(etcd, rig);
            rig.awaitService();
            do {
                for (Map.Entry<String, Executable> fault : faults.entrySet()) {
                    System.out.println("Fault: " + fault.getKey() + ", after " + rig.total(Node.ISSUED) + " IDs");
                    fault.getValue().execute();
                    rig.awaitService();
                }
            } while (rig.total(Node.ISSUED) < minimum);
            rig.finish("etcd, mixed faults").assertClean(minimum);
        }
    }

    private static Map<String, Executable> faults(Etcd etcd, Rig rig) {
        Map<String, Executable> faults = new LinkedHashMap<>();
        faults.put("SIGSTOP past the TTL", rig::pausePastTheLease);
        faults.put("black hole", rig::blackHole);
        faults.put("clock steps", rig::stepClocks);
        faults.put("lease revoked", () -> etcd.revokeLeasesOf(OWNERS));
        faults.put("owner key deleted", () -> etcd.delete(OWNERS));
        faults.put("kill -9 in a burst", rig::killInABurst);
        faults.put("leader killed", () -> {
            Machine.kill(etcd.member(etcd.leader()));
            rig.awaitExtension();
            etcd.startAll();
        });
        faults.put("leader frozen", () -> {
            Process leader = etcd.member(etcd.leader());
            Machine.signal(leader, "STOP");
            rig.awaitExtension();
            Machine.signal(leader, "CONT");
        });
        faults.put("quorum lost", () -> outage(etcd, rig, 2));
        faults.put("etcd down and restarted", () -> outage(etcd, rig, 3));
        return faults;
    }

    private static void outage(Etcd etcd, Rig rig, int members) {
        NodeProcess holder = rig.holder();
        IntStream.range(0, members).mapToObj(etcd::member).forEach(Machine::kill);
        Rig.awaitRefusal(holder);
        etcd.startAll();
    }

    @Test
    void wipesWithARivalWaitingRepeatNoId() throws Exception {
        try (Etcd etcd = Etcd.cluster(1);
                Rig rig = Rig.withRival(List.of(etcd.port(0)), Rig::etcdOption)) {
            for (int wipes = Rig.SOAK ? 5 : 1; wipes > 0; wipes--) {
                rig.awaitService();
                etcd.wipe();
                Rig.waitUntil(
                        "the workers are claimed again", () -> etcd.keys(OWNERS).size() == (Rig.SOAK ? 2 : 1));
            }
            rig.awaitService();
            rig.finish("etcd, wiped").assertClean(100_000);
        }
    }
}
