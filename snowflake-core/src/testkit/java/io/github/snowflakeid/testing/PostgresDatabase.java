package io.github.snowflakeid.testing;

import java.util.UUID;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * A database for one test class, on a PostgreSQL server that the whole JVM shares. Put it in a static field with
 * {@code @RegisterExtension}. A test that stops its server needs a {@link Database} of its own.
 */
public final class PostgresDatabase implements BeforeAllCallback {

    private static Database server;

    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    private final String schema;

    public PostgresDatabase(String schema) {
        this.schema = schema;
    }

    private static synchronized Database server() {
        if (server == null) {
            server = Database.postgres();
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        }
        return server;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        server().sql().execute("CREATE DATABASE " + name);
        sql().execute(schema);
    }

    public String url() {
        return server().url().replace("/postgres?", "/" + name + "?");
    }

    public String r2dbcUrl() {
        return server().r2dbcUrl().replaceFirst("postgres$", name);
    }

    /** Runs statements as the administrator, each on a connection of its own. */
    public JdbcTemplate sql() {
        return new JdbcTemplate(new DriverManagerDataSource(url()));
    }
}
