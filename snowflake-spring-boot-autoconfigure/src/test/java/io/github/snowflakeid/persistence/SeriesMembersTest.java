package io.github.snowflakeid.persistence;

import io.github.snowflakeid.testing.Database;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SeriesMembersTest {

    @Nested
    class OnH2 extends SeriesMembersContract {
        @Override
        String url() {
            return "jdbc:h2:mem:members;DB_CLOSE_DELAY=-1;USER=sa";
        }

        @Test
        void mybatisMayInsertWithSeveralStatements() {
            assertThatMybatisMayInsertWithSeveralStatements();
        }
    }

    @Nested
    @Tag("full")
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

    abstract static class OnAServer extends SeriesMembersContract {

        private Database server;

        abstract Database start();

        @Override
        String url() {
            server = start();
            return server.url();
        }

        @AfterAll
        @Override
        void stop() {
            super.stop();
            if (server != null) {
                server.close();
            }
        }
    }
}
