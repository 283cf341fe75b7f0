package io.github.snowflakeid.worker.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Machine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a database server adds to {@link JdbcStoreContract}. */
abstract class ServerStoreContract extends JdbcStoreContract {

    abstract Database database();

    @Override
    String url() {
        return database().url();
    }

    @Test
    void aRestartRefusesNoCallAndLosesNoMark() {
        HikariDataSource impatient = dataSource();
        impatient.setConnectionTimeout(500);
        SnowflakeGenerator generator = open(pool(1_024).strategy(new JdbcMarkStore(impatient, table, true)));
        int worker = Ids.workerOf(generator);
        String mark = store.read(namespace, "marks/" + worker);

        database().crash();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Ids.workerOf(generator) == worker
                            && generator.status().storeFailures() > 0);
        } finally {
            database().start();
        }
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Ids.workerOf(generator) == worker
                        && generator.status().storeFailure().isEmpty());

        assertThat(generator.status().refusals().values()).containsOnly(0L);
        assertThat(store.read(namespace, "marks/" + worker)).endsWith(mark.substring(mark.indexOf("token")));
    }

    /** MySQL gives each unknown name one of three answers at random. They try at once, since each takes a second. */
    @Test
    void anUnknownUserStopsStartUpAtOnce() {
        List<Throwable> refusals = Machine.together(8, i -> {
            String login = "user=stranger" + (i + 1) + "&password=s3cret";
            try (var stranger = Database.pool(url().replaceFirst("user=\\w+", login))) {
                return catchThrowable(pool(1).strategy(new JdbcMarkStore(stranger, "marks", true))::build);
            }
        });

        assertThat(refusals)
                .allSatisfy(refusal -> assertThat(refusal)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("database login")
                        .hasMessageNotContaining("s3cret"));
    }

    @Test
    void aReadOnlyDatabaseIsNamedWithOrWithoutTheTable() {
        HikariDataSource readOnly = dataSource();
        readOnly.setConnectionInitSql(readOnlySession());
        new JdbcMarkStore(dataSource(), "present", true).readAll(namespace);

        assertReadOnly(new JdbcMarkStore(readOnly, "present", true));
        assertReadOnly(new JdbcMarkStore(readOnly, "absent", true));
    }

    void assertReadOnly(MarkStore readOnly) {
        assertThatThrownBy(() -> readOnly.compareAndSet(namespace, "k", null, "v"))
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContainingAll("is read-only", "primary server");
    }

    abstract String readOnlySession();
}
