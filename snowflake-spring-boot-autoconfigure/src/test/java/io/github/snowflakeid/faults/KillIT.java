package io.github.snowflakeid.faults;

import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.PostgresServer;
import io.github.snowflakeid.testing.StoreServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The one fault of the everyday suite: a holder dies in a burst, and a rival takes its worker ID. */
@Tag("server")
@Execution(ExecutionMode.CONCURRENT)
class KillIT {

    @Test
    void onEtcd() throws Exception {
        try (Etcd etcd = Etcd.cluster(1);
                Rig rig = Rig.withRival(List.of(etcd.port(0)), Rig::etcdOption)) {
            killTheHolder(rig, "etcd");
        }
    }

    @Test
    void onPostgres() throws Exception {
        try (StoreServer server = new PostgresServer();
                Rig rig = Rig.withRival(List.of(server.port()), ports -> Rig.storeOption(server, ports.get(0)))) {
            killTheHolder(rig, "PostgreSQL");
        }
    }

    private static void killTheHolder(Rig rig, String store) throws Exception {
        rig.killInABurst();
        rig.awaitService();
        rig.finish(store + ", kill -9").assertClean(1_000_000);
    }
}
