package io.github.snowflakeid.series;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.series.internal.SeriesTable;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class SeriesDatabasesTest {

    @Nested
    class OnH2 extends SeriesContract {
        @Override
        String url() {
            return "jdbc:h2:mem:series;DB_CLOSE_DELAY=-1;USER=sa";
        }

        /** By default H2 gives up after 2 seconds, which a busy machine can take to let the waiter through. */
        @Override
        String urlForLongWaits() {
            return url() + ";LOCK_TIMEOUT=30000";
        }

        @Override
        String waiters() {
            return "SELECT COUNT(*) FROM information_schema.sessions WHERE executing_statement LIKE '%snowflake_series%'"
                    + " AND session_id <> SESSION_ID()";
        }
    }

    @Nested
    @Tag("server")
    class OnPostgres extends OnAServer {
        @Override
        Database start() {
            return Database.postgres();
        }

        @Override
        String waiters() {
            return "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
        }

        @Test
        void theServersLockTimeOutIsTransient() {
            assertThatALockTimeOutIsTransient("SET lock_timeout = 100");
        }
    }

    @Nested
    @Tag("full")
    class OnPostgres18 extends OnPostgres {
        @Override
        Database start() {
            return Database.postgres18();
        }

        /** It takes the 30 seconds of that limit. The server's own limit, which is longer, gives another exception. */
        @Test
        void theCheckAtStartUpGivesUpOnALockedTable() {
            DataSource database = new DriverManagerDataSource(url() + "&options=-c%20lock_timeout=60s");
            SeriesTable.require(database, true);

            try (SingleConnectionDataSource migration = new SingleConnectionDataSource(url(), true)) {
                new JdbcTemplate(migration).execute("BEGIN; LOCK TABLE snowflake_series");

                assertThatThrownBy(() -> SeriesTable.exists(database)).hasMessageContaining("due to user request");
            }
        }
    }

    @Nested
    @Tag("full")
    class OnMySql extends OnInnoDb {
        @Override
        Database start() {
            return Database.mySql();
        }
    }

    @Nested
    @Tag("full")
    class OnMariaDb extends OnInnoDb {
        @Override
        Database start() {
            return Database.mariaDb();
        }

        @Test
        void aTransactionsTimeOutIsTransientUnderMySqlsDriverToo() {
            assertThatAWaitEndsWithTheTimeOut(url().replace("jdbc:mariadb:", "jdbc:mysql:") + "&sslMode=DISABLED");
        }

        /** The setting is on by default since MariaDB 11.6.2. No transaction here is retried. */
        @Test
        void underSnapshotIsolationWritersWhoReadFirstAreServed() {
            application("spring.datasource.hikari.connection-init-sql=SET innodb_snapshot_isolation = ON")
                    .run(context -> Machine.together(4, thread -> {
                        for (int i = 0; i < 25; i++) {
                            committed(context, () -> {
                                context.getBean(JdbcTemplate.class).queryForList("SELECT id FROM invoice");
                                return save(context, series(context).issue());
                            });
                        }
                        return thread;
                    }));

            assertUnbroken("a", 100);
        }
    }

    abstract static class OnInnoDb extends OnAServer {

        @Override
        String waiters() {
            return "SELECT COUNT(*) FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'";
        }

        @Test
        void theServersLockTimeOutIsTransient() {
            assertThatALockTimeOutIsTransient("SET innodb_lock_wait_timeout = 1");
        }

        @Test
        void ourTablesAreInnoDbWhateverTheDefaultEngine() {
            String url = url() + "&sessionVariables=default_storage_engine=MyISAM";
            new JdbcMarkStore(new DriverManagerDataSource(url), "snowflake_worker", true).readAll("default");
            application("spring.datasource.url=" + url).run(context -> {
                assertThat(context.getBean(JdbcTemplate.class)
                                .queryForObject("SELECT @@default_storage_engine", String.class))
                        .isEqualTo("MyISAM");
                transactions(context).executeWithoutResult(transaction -> {
                    series(context).next();
                    transaction.setRollbackOnly();
                });
            });

            assertThat(rows()).isEmpty();
            assertThat(sql.queryForList(
                            "SELECT engine FROM information_schema.tables WHERE table_name LIKE 'snowflake%'",
                            String.class))
                    .containsExactly("InnoDB", "InnoDB");
        }

        @Test
        void aTableThatCannotRollBackStopsStartUp() {
            application().run(context -> assertThat(context).hasNotFailed());
            sql.execute("ALTER TABLE snowflake_series ENGINE = MyISAM");

            application().run(context -> assertFailure(context).contains("MyISAM", "InnoDB"));
        }
    }

    abstract static class OnAServer extends SeriesContract {

        private Database server;

        abstract Database start();

        @BeforeAll
        void startServer() {
            server = start();
        }

        @AfterAll
        void stopServer() {
            if (server != null) {
                server.close();
            }
        }

        @Override
        String url() {
            return server.url();
        }
    }
}
