package io.github.snowflakeid.series;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class SeriesDatabasesTest {

    @Nested
    class OnH2 extends SeriesContract {
        @Override
        String url() {
            return "jdbc:h2:mem:series;DB_CLOSE_DELAY=-1;USER=sa";
        }
    }

    @Nested
    @Tag("server")
    class OnPostgres extends OnAServer {
        @Override
        Database start() {
            return Database.postgres();
        }
    }

    @Nested
    @Tag("full")
    class OnMySql extends OnAServer {
        @Override
        Database start() {
            return Database.mySql();
        }
    }

    @Nested
    @Tag("full")
    class OnMariaDb extends OnAServer {
        @Override
        Database start() {
            return Database.mariaDb();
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
