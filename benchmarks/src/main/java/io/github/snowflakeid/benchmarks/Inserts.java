package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Inserting entities into PostgreSQL through Hibernate, with each kind of key. */
final class Inserts {

    private static final int ROWS = 100_000;
    private static final int PER_TRANSACTION = 1_000;
    private static final int ROUNDS = 5;

    private record Key(String name, String table, Supplier<Object> entity) {}

    private Inserts() {}

    static Table table() {
        System.err.println("Running inserts");
        Table table = new Table("Key", "Time, ms", "Primary-key index, kB");
        try (ConfigurableApplicationContext context = Application.withCounter(
                "spring.jpa.hibernate.ddl-auto=create",
                "spring.jpa.properties.hibernate.jdbc.batch_size=50",
                "logging.level.org.hibernate=error")) {
            IdCounter counter = context.getBean(IdCounter.class);
            List<Key> keys = List.of(
                    new Key("`@SnowflakeId`", "by_snowflake", BySnowflake::new),
                    new Key("This starter's counter", "by_counter", () -> new ByCounter(counter.next())),
                    new Key("`IDENTITY`", "by_identity", ByIdentity::new),
                    new Key("Sequence, pooled by 50", "by_sequence", BySequence::new),
                    new Key("Random UUID", "by_uuid", ByUuid::new));
            SessionFactory sessions =
                    context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            double[][] millis = new double[keys.size()][ROUNDS];
            // Round -1 warms up.
            for (int round = -1; round < ROUNDS; round++) {
                for (int i = 0; i < keys.size(); i++) {
                    sql.execute("TRUNCATE " + keys.get(i).table());
                    millis[i][Math.max(0, round)] = insert(sessions, keys.get(i));
                }
            }
            for (int i = 0; i < keys.size(); i++) {
                Long size = sql.queryForObject(
                        "SELECT pg_indexes_size(?::regclass) / 1024",
                        Long.class,
                        keys.get(i).table());
                table.row(
                        keys.get(i).name(),
                        Table.format("%,.0f", Table.percentile(millis[i], 50)),
                        Table.format("%,d", Objects.requireNonNull(size)));
            }
        }
        return table;
    }

    private static double insert(SessionFactory sessions, Key key) {
        long start = System.nanoTime();
        for (int done = 0; done < ROWS; done += PER_TRANSACTION) {
            sessions.inTransaction(session ->
                    Stream.generate(key.entity()).limit(PER_TRANSACTION).forEach(session::persist));
        }
        return (System.nanoTime() - start) / 1e6;
    }

    @Entity(name = "by_snowflake")
    static class BySnowflake {
        @Id
        @SnowflakeId
        long id;

        String item = "tea";
    }

    @Entity(name = "by_counter")
    static class ByCounter {
        @Id
        long id;

        String item = "tea";

        ByCounter() {}

        ByCounter(long id) {
            this.id = id;
        }
    }

    @Entity(name = "by_identity")
    static class ByIdentity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        long id;

        String item = "tea";
    }

    @Entity(name = "by_sequence")
    static class BySequence {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        long id;

        String item = "tea";
    }

    @Entity(name = "by_uuid")
    static class ByUuid {
        @Id
        @GeneratedValue(strategy = GenerationType.UUID)
        @Nullable
        UUID id;

        String item = "tea";
    }
}
