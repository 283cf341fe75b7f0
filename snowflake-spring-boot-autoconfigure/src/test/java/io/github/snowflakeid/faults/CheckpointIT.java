package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.faults.crac.Core;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.RedisServer;
import io.github.snowflakeid.testing.ZooKeeperServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Spring's own checkpoint at the end of start-up, on each store whose client is ours. */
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

    private void leavesNothingOpenAndServesAgain(String... settings) {
        List<String> command = Machine.java(
                "-cp",
                System.getProperty("java.class.path"),
                "-Dorg.crac.Core.Compat=" + Core.class.getPackageName(),
                "-Dspring.context.checkpoint=onRefresh",
                "-Dsnowflake.state-directory=" + directory);
        Stream.of(settings).forEach(setting -> command.add("-D" + setting));
        command.add(Application.class.getName());
        assertThat(Machine.run(command)).containsSubsequence("open at the checkpoint: []", "rising: true");
    }

    static final class Application {
        public static void main(String[] arguments) {
            try (var context = new AnnotationConfigApplicationContext()) {
                if (System.getProperty("url") != null) {
                    context.registerBean(HikariDataSource.class, () -> Database.pool(System.getProperty("url")));
                }
                if (Integer.getInteger("spring.data.redis.port") != null) {
                    context.registerBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(
                                    "127.0.0.1", Integer.getInteger("spring.data.redis.port")));
                }
                context.register(SnowflakeAutoConfiguration.class);
                context.registerBean(
                        "before",
                        Long.class,
                        () -> context.getBean(IdGenerator.class).nextId());
                context.refresh();
                System.out.println("rising: "
                        + (context.getBean(IdGenerator.class).nextId() > context.getBean("before", Long.class)));
            }
            // Spring leaves a thread of its own waiting after a checkpoint on refresh.
            System.exit(0);
        }
    }
}
