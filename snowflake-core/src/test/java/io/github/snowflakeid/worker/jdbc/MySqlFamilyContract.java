package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.FurtherFlavour;
import io.github.snowflakeid.testing.Severable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What MySQL and MariaDB add to {@link ServerStoreContract}. */
@ExtendWith(FurtherFlavour.class)
abstract class MySqlFamilyContract extends ServerStoreContract {

    @Override
    String readOnlySession() {
        return "SET SESSION TRANSACTION READ ONLY";
    }

    @Test
    void tellsTheTimeInAnyZone() {
        assertTellsTheTimeAfter("SET time_zone = '-07:00'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"user", "server"})
    void startUpOutlastsALimitOnAUsersConnections(String setOn) throws SQLException {
        boolean onUser = setOn.equals("user");
        String url = newUser("limited_by_" + setOn, onUser ? " WITH MAX_USER_CONNECTIONS 1" : "");
        database().sql().execute("SET GLOBAL max_user_connections = " + (onUser ? 1_000 : 1));
        try (HikariDataSource limited = Database.pool(url)) {
            limited.setConnectionTimeout(500);
            MarkStore crowded = new JdbcMarkStore(limited, "limited", true);
            Severable link = new Severable();
            CompletableFuture<SnowflakeGenerator> starting;
            try (Connection hog = DriverManager.getConnection(url)) {
                assertThatThrownBy(() -> crowded.readAll(namespace))
                        .isInstanceOf(WorkerUnavailableException.class)
                        .hasMessageContaining("at a limit such as max_user_connections");
                starting = CompletableFuture.supplyAsync(pool(1).strategy(link.to(crowded))::build);
                await().atMost(Duration.ofSeconds(30)).until(() -> link.calls() > 1);
                assertThat(hog.isClosed()).isFalse();
            }
            try (SnowflakeGenerator generator = starting.join()) {
                assertThat(generator.nextId()).isPositive();
            }
        } finally {
            database().sql().execute("SET GLOBAL max_user_connections = 1000");
        }
    }

    @Test
    void aReplicasReadOnlyOptionIsNamed() {
        try (HikariDataSource ordinary = Database.pool(newUser("ordinary", ""))) {
            database().sql().execute("SET GLOBAL read_only = ON");
            assertReadOnly(new JdbcMarkStore(ordinary, "on_replica", true));
        } finally {
            database().sql().execute("SET GLOBAL read_only = OFF");
        }
    }

    private String newUser(String name, String options) {
        database().sql().execute("CREATE USER " + name + options);
        database().sql().execute("GRANT ALL ON ids.* TO " + name);
        return url().replace("user=root&createDatabaseIfNotExist=true", "user=" + name);
    }
}
