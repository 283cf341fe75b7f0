package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Fleet;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A hundred instances with default settings, whose store is wiped or goes back to a backup. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@Tag("full")
class ForgottenFleetIT {

    private static final int SIZE = 100;

    /** Whether the store is restored and not wiped, and how many newcomers arrive a second later. */
    static Stream<Arguments> losses() {
        Stream<Arguments> withNewcomers = Stream.of(Arguments.of(false, 30), Arguments.of(true, 30));
        return Rig.SOAK
                ? Stream.concat(withNewcomers, Stream.of(Arguments.of(false, 0), Arguments.of(true, 0)))
                : withNewcomers;
    }

    @ParameterizedTest
    @MethodSource("losses")
    void onEtcd(boolean restore, int newcomers) {
        try (Etcd etcd = Etcd.cluster(1);
                MarkStore store = new EtcdStoreBuilder(List.of(etcd.endpoints())).build()) {
            nobodyIsHurt("etcd", store, restore, newcomers, restore ? etcd::backUp : () -> () -> etcd.delete("/"));
        }
    }

    @ParameterizedTest
    @MethodSource("losses")
    void onPostgres(boolean restore, int newcomers) {
        try (Database postgres = Database.postgres();
                HikariDataSource pool = Database.pool(postgres.url())) {
            nobodyIsHurt(
                    "PostgreSQL",
                    new JdbcMarkStore(pool, "marks", true),
                    restore,
                    newcomers,
                    restore ? postgres::backUp : () -> () -> postgres.sql().execute("TRUNCATE marks"));
        }
    }

    /** {@code backUp} runs while the fleet is up, and returns what makes the store forget. */
    static void nobodyIsHurt(String name, MarkStore store, boolean restore, int newcomers, Supplier<Runnable> backUp) {
        try (Fleet fleet = new Fleet(() -> SnowflakeGenerator.builder().strategy(store))) {
            List<SnowflakeGenerator> holders = fleet.add(SIZE);
            Runnable forget = backUp.get();
            if (restore) {
                List<SnowflakeGenerator> old = holders;
                holders = new ArrayList<>();
                for (int replaced = 0; replaced < SIZE; replaced += 25) {
                    holders.addAll(fleet.add(25));
                    fleet.stop(old.subList(replaced, replaced + 25));
                }
            }

            forget.run();
            long aSecondLater = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
            Rig.waitUntil("a second has passed", () -> System.nanoTime() > aSecondLater);
            if (newcomers > 0) {
                fleet.add(newcomers);
            }
            for (SnowflakeGenerator holder : holders) {
                Rig.waitUntil("every holder has noticed", () -> holder.status().storeLosses() > 0);
            }
            fleet.awaitRounds(1_000);

            assertThat(fleet.finish(name + (restore ? " restored, " : " wiped, ") + newcomers + " newcomers"))
                    .isEqualTo(Fleet.Result.CLEAN);
            assertThat(holders).allMatch(holder -> holder.status().storeLosses() == 1);
        }
    }
}
