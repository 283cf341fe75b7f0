package io.github.snowflakeid.testing;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** PostgreSQL as the server of the jdbc strategy. */
public final class PostgresServer implements StoreServer {

    private final Database database = Database.postgres();

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String url) {
            return new JdbcMarkStore(Database.pool(url), "snowflake_worker", true);
        }
    }

    @Override
    public int port() {
        return database.port();
    }

    @Override
    public String address(int throughPort) {
        return database.url(throughPort);
    }

    @Override
    public Class<Opener> opener() {
        return Opener.class;
    }

    /** It has no pool, which would outlive the server. */
    @Override
    public MarkStore store() {
        return new JdbcMarkStore(new DriverManagerDataSource(database.url()), "snowflake_worker", true);
    }

    @Override
    public void crash() {
        database.crash();
    }

    @Override
    public void start() {
        database.start();
    }

    @Override
    public void wipe() {
        new JdbcTemplate(new DriverManagerDataSource(database.url())).execute("TRUNCATE snowflake_worker");
    }

    @Override
    public void close() {
        database.close();
    }
}
