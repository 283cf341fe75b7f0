package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Proxy;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, unit = TimeUnit.MINUTES)
class JdbcFaultsIT {

    @Test
    void mixedFaultsRepeatNoId() throws Exception {
        try (Database postgres = Database.postgres();
                Rig rig = Rig.withRival(List.of(postgres.port()), ports -> "-Djdbc=" + postgres.url(ports.get(0)))) {
            rig.awaitService();
            rig.pausePastTheLease();
            rig.awaitService();
            rig.blackHole();
            rig.awaitService();
            rig.holder().proxies.forEach(Proxy::cut);
            rig.awaitExtension();

            // By this clock the holders' marks have passed, but by the database's they have not.
            NodeProcess rival = rig.rival();
            rival.stepClock(Rig.SOAK ? 35 : 6);
            rig.awaitExtension();
            assertThat(rival.holds()).isFalse();
            rival.stepClock(0);
            rig.awaitService();

            NodeProcess holder = rig.holder();
            postgres.crash();
            Rig.awaitRefusal(holder);
            postgres.start();
            rig.awaitService();
            rig.killInABurst();
            rig.awaitService();

            rig.finish("PostgreSQL, mixed faults").assertClean(1_000_000);
        }
    }
}
