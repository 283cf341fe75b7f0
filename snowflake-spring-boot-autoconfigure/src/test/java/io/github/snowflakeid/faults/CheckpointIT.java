package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.autoconfigure.SnowflakeDataSource;
import io.github.snowflakeid.faults.crac.Core;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.crac.Context;
import org.crac.Resource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring's own checkpoint at the end of start-up, with each client and pool that the library uses. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
class CheckpointIT {
    @TempDir
    Path directory;

    @Test
    void localMarks() {
        leavesNothingOpenAndServesAgain();
    }

    @Test
    void etcd() {
        try (Etcd etcd = Etcd.cluster(1)) {
            leavesNothingOpenAndServesAgain("snowflake.strategy=etcd", "snowflake.etcd.endpoints=" + etcd.endpoints());
        }
    }

    @Test
    void jdbc() {
        try (Database postgres = Database.postgres()) {
            leavesNothingOpenAndServesAgain(
                    "snowflake.strategy=jdbc", "snowflake.jdbc.initialize-schema=always", "url=" + postgres.url());
        }
    }

    @Test
    void theApplicationsPoolWithNoSettings() {
        try (Database postgres = Database.postgres()) {
            leavesNothingOpenAndServesAgain("url=" + postgres.url());
            try (HikariDataSource pool = Database.pool(postgres.url())) {
                assertThat(new JdbcTemplate(pool).queryForObject("SELECT count(*) FROM snowflake_worker", Long.class))
                        .isPositive();
            }
        }
    }

    @Test
    void aMarkedPool() {
        try (Database postgres = Database.postgres()) {
            leavesNothingOpenAndServesAgain(
                    "snowflake.strategy=jdbc",
                    "snowflake.jdbc.initialize-schema=always",
                    "url=" + postgres.url(),
                    "marked=true");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"snowflake.worker-id=1", "snowflake.strategy=jdbc"})
    void aSeries(String strategy) {
        try (Database postgres = Database.postgres()) {
            assertThat(leavesNothingOpenAndServesAgain(
                            strategy,
                            "snowflake.series.invoice.start=7",
                            "snowflake.jdbc.initialize-schema=always",
                            "url=" + postgres.url()))
                    .contains("number: 7", "minimum kept: true");
        }
    }

    @Test
    void redis() {
        try (RedisServer redis = new RedisServer()) {
            leavesNothingOpenAndServesAgain(redis.springProperties());
        }
    }

    @Test
    void zooKeeper() {
        try (ZooKeeperServer server = new ZooKeeperServer()) {
            leavesNothingOpenAndServesAgain(server.springProperties());
        }
    }

    private String leavesNothingOpenAndServesAgain(String... settings) {
        List<String> command = Machine.java(
                "-cp",
                System.getProperty("java.class.path"),
                "-Dorg.crac.Core.Compat=" + Core.class.getPackageName(),
                "-Dspring.context.checkpoint=onRefresh",
                "-Dsnowflake.state-directory=" + directory);
        Stream.of(settings).forEach(setting -> command.add("-D" + setting));
        command.add(Application.class.getName());
        String output = Machine.run(command);
        assertThat(output).containsSubsequence("open at the checkpoint: []", "rising: true");
        return output;
    }

    /** It registers itself before the generator exists, and takes an ID on each side of the checkpoint. */
    static final class OwnHook implements Resource {
        final List<Long> taken = new ArrayList<>();

        @Autowired
        IdGenerator generator;

        OwnHook() {
            org.crac.Core.getGlobalContext().register(this);
        }

        @Override
        public void beforeCheckpoint(Context<? extends Resource> context) {
            taken.add(generator.nextId());
        }

        @Override
        public void afterRestore(Context<? extends Resource> context) {
            taken.add(generator.nextId());
        }
    }

    static final class MarkedPool {
        @Bean(defaultCandidate = false)
        @SnowflakeDataSource
        HikariDataSource markedPool() {
            return Database.pool(System.getProperty("url"));
        }
    }

    static final class Application {
        public static void main(String[] arguments) {
            try (var context = new AnnotationConfigApplicationContext()) {
                context.registerBean(OwnHook.class);
                if (Boolean.getBoolean("marked")) {
                    context.register(MarkedPool.class);
                } else if (System.getProperty("url") != null) {
                    context.registerBean(HikariDataSource.class, () -> Database.pool(System.getProperty("url")));
                    context.registerBean(
                            JdbcTransactionManager.class,
                            () -> new JdbcTransactionManager(context.getBean(HikariDataSource.class)));
                }
                if (Integer.getInteger("spring.data.redis.port") != null) {
                    context.registerBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(
                                    "127.0.0.1", Integer.getInteger("spring.data.redis.port")));
                }
                context.register(SnowflakeAutoConfiguration.class);
                context.refresh();
                List<Long> taken = context.getBean(OwnHook.class).taken;
                System.out.println("rising: " + (taken.get(1) > taken.get(0)));
                context.getBeanProvider(NumberSeries.class).ifAvailable(series -> {
                    var transaction = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
                    System.out.println("number: " + transaction.execute(status -> series.next()));
                    System.out.println("minimum kept: "
                            + (context.getBean(HikariDataSource.class).getMinimumIdle() == 1));
                });
            }
            // Spring leaves a thread of its own waiting after a checkpoint on refresh.
            System.exit(0);
        }
    }
}
