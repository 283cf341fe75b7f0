package io.github.snowflakeid.stored;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The raw form is a script that makes the table and its rows. */
@Tag("server")
class JdbcFixturesTest extends StoreFixtures {

    @AutoClose
    private final Database postgres = Database.postgres();

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String url) {
            return new JdbcMarkStore(new DriverManagerDataSource(url), "snowflake_worker", true);
        }
    }

    JdbcFixturesTest() {
        super("postgresql.sql", Opener.class);
    }

    @Override
    String address() {
        return postgres.url();
    }

    @Override
    void wipe() {
        postgres.sql().execute("DROP TABLE IF EXISTS snowflake_worker");
    }

    @Override
    List<String> dump() {
        List<String> lines = new ArrayList<>(postgres.sql().queryForList("""
                SELECT format('CREATE TABLE snowflake_worker (%s, %s);',
                    string_agg(concat_ws(' ', attname, format_type(atttypid, atttypmod),
                        CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum),
                    (SELECT pg_get_constraintdef(oid) FROM pg_constraint
                        WHERE conrelid = 'snowflake_worker'::regclass AND contype = 'p'))
                FROM pg_attribute WHERE attrelid = 'snowflake_worker'::regclass AND attnum > 0""", String.class));
        lines.addAll(postgres.sql().queryForList("""
                SELECT format('INSERT INTO snowflake_worker VALUES (%L, %L, %L);', namespace, entry_key, entry_value)
                FROM snowflake_worker ORDER BY namespace COLLATE "C", entry_key COLLATE "C" ASC""", String.class));
        return lines;
    }

    @Override
    void load(List<String> lines) {
        postgres.sql().execute(String.join("\n", lines));
    }
}
