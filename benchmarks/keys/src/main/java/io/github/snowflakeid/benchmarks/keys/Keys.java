package io.github.snowflakeid.benchmarks.keys;

import io.github.snowflakeid.benchmarks.keys.Entities.Line;
import io.github.snowflakeid.benchmarks.keys.Entities.Order;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;

/** Prints the manual's rows for the database at one JDBC URL. The kinds of key take turns, so that they meet the same machine. */
@EnableAutoConfiguration
@Configuration(proxyBeanMethods = false)
class Keys {
    private static final int ORDERS = 150_000;
    private static final int TURN = 5_000;
    private static final int PER_TRANSACTION = 250;
    private static final int LINES = 3;

    private record Kind<O extends Order>(String name, String table, Supplier<O> order, Supplier<Line<O>> line) {
        void insert(Session session) {
            O parent = order.get();
            session.persist(parent);
            for (int i = 0; i < LINES; i++) {
                Line<O> child = line.get();
                child.parent = parent;
                session.persist(child);
            }
        }
    }

    private static final List<Kind<?>> KINDS = List.of(
            new Kind<>("`@SnowflakeId`", "snowflake", Entities.SnowflakeOrder::new, Entities.SnowflakeLine::new),
            new Kind<>("Pooled sequence", "sequence", Entities.SequenceOrder::new, Entities.SequenceLine::new),
            new Kind<>("UUIDv7", "uuid7", Entities.Uuid7Order::new, Entities.Uuid7Line::new),
            new Kind<>("Random UUID", "uuid4", Entities.Uuid4Order::new, Entities.Uuid4Line::new));

    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Keys.class)
                .properties(
                        "spring.datasource.url=" + args[0],
                        "spring.jpa.hibernate.ddl-auto=create",
                        "spring.jpa.properties.hibernate.jdbc.batch_size=50",
                        "spring.jpa.properties.hibernate.order_inserts=true",
                        "snowflake.strategy=memory",
                        "logging.level.root=error")
                .run()) {
            SessionFactory sessions =
                    context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            boolean postgres = args[0].contains("postgresql");
            for (Kind<?> kind : KINDS) {
                sql.execute("CREATE INDEX %1$s_customer ON %1$s_order (customer)".formatted(kind.table));
                sql.execute("CREATE INDEX %1$s_product ON %1$s_line (product, parent_id)".formatted(kind.table));
                if (postgres) {
                    sql.execute("CREATE INDEX %1$s_parent ON %1$s_line (parent_id)".formatted(kind.table));
                }
            }
            // The first turn warms up, and each rate is that of the turns since the last row.
            int done = TURN;
            insert(sessions, TURN);
            for (int size : new int[] {ORDERS / 10, ORDERS}) {
                double[] seconds = insert(sessions, size - done);
                for (int i = 0; i < KINDS.size(); i++) {
                    System.out.printf(
                            Locale.ROOT,
                            "ROW\t%s\t%,d\t%s\t%,.0f\t%s%n",
                            postgres ? "PostgreSQL" : "MySQL",
                            size,
                            KINDS.get(i).name,
                            (size - done) * (1 + LINES) / seconds[i],
                            joinAndSizes(sql, postgres, KINDS.get(i).table));
                }
                done = size;
            }
        }
    }

    private static double[] insert(SessionFactory sessions, int orders) {
        double[] seconds = new double[KINDS.size()];
        for (int turn = 0; turn < orders / TURN * KINDS.size(); turn++) {
            Kind<?> kind = KINDS.get(turn % KINDS.size());
            long start = System.nanoTime();
            for (int done = 0; done < TURN; done += PER_TRANSACTION) {
                sessions.inTransaction(
                        session -> IntStream.range(0, PER_TRANSACTION).forEach(i -> kind.insert(session)));
            }
            seconds[turn % KINDS.size()] += (System.nanoTime() - start) / 1e9;
        }
        return seconds;
    }

    private static String joinAndSizes(JdbcTemplate sql, boolean postgres, String table) {
        sql.execute((postgres ? "VACUUM ANALYZE" : "ANALYZE TABLE") + " %1$s_order, %1$s_line".formatted(table));
        double[] millis = IntStream.range(0, 7)
                .mapToDouble(round -> {
                    long start = System.nanoTime();
                    sql.queryForObject(
                            "SELECT sum(l.quantity) FROM %1$s_order o JOIN %1$s_line l ON l.parent_id = o.id WHERE o.customer < 1000"
                                    .formatted(table),
                            Long.class);
                    return (System.nanoTime() - start) / 1e6;
                })
                .sorted()
                .toArray();
        String sizes = postgres
                ? "SELECT sum(pg_table_size(oid)), sum(pg_indexes_size(oid)) FROM pg_class WHERE relname IN (?, ?)"
                : "SELECT sum(data_length), sum(index_length) FROM information_schema.tables WHERE table_name IN (?, ?)";
        return sql.query(
                        sizes,
                        (row, n) -> String.format(
                                Locale.ROOT,
                                "%.1f\t%.1f\t%.1f",
                                millis[3],
                                row.getDouble(1) / 1e6,
                                row.getDouble(2) / 1e6),
                        table + "_order",
                        table + "_line")
                .get(0);
    }
}
