package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.sql.IdSql;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Inserts whose key comes from {@code snowflake_next_id()}, beside {@code IDENTITY}. */
final class SqlIds {
    private SqlIds() {}

    static Table table() {
        Table table = new Table("Work", "`snowflake_next_id()`, rows a second", "`IDENTITY`", "Ratio");
        try (ConfigurableApplicationContext context = Application.start(true, "snowflake.strategy=static")) {
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            sql.execute("CREATE SCHEMA made; BEGIN; SET LOCAL search_path = made;"
                    + IdSql.postgresql(IdLayout.TWITTER, 1023) + """
        CREATE TABLE by_function (id bigint PRIMARY KEY DEFAULT snowflake_next_id(), item text);
        CREATE TABLE by_identity (id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY, item text);
        COMMIT""");
            for (int rows : new int[] {1, 20_000}) {
                String values =
                        rows == 1 ? " (item) VALUES (?)" : " (item) SELECT ? FROM generate_series(1, " + rows + ")";
                double[] rates = Turns.rates(
                        rows == 1 ? 8 : 1,
                        () -> sql.update("INSERT INTO made.by_function" + values, "tea"),
                        () -> sql.update("INSERT INTO made.by_identity" + values, "tea"));
                table.row(
                        rows == 1 ? "Single rows, 8 clients" : "20,000 rows in a statement",
                        Table.format("%,.0f", rows * rates[0]),
                        Table.format("%,.0f", rows * rates[1]),
                        Table.format("%.2f", rates[0] / rates[1]));
            }
        }
        return table;
    }
}
