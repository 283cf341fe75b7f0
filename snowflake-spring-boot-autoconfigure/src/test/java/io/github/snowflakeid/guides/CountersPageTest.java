package io.github.snowflakeid.guides;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Jpa;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Page;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

/** Runs the manual's counters and moves to a counter as printed, on PostgreSQL, while old instances fetch blocks. */
@Tag("full")
class CountersPageTest {

    private static final Page PAGE = new Page("counters.md");
    private static final Page MOVING = new Page("migrating.md");
    private static final long FENCE = 5_000_000;
    private static final long NEAR = FENCE - 1_999;

    private static Database server;
    private static HikariDataSource dataSource;
    private static JdbcTemplate sql;

    @TempDir
    Path state;

    @BeforeAll
    static void startServer() {
        server = Database.postgres();
        dataSource = Database.pool(server.url());
        sql = new JdbcTemplate(dataSource);
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            dataSource.close();
            server.close();
        }
    }

    @BeforeEach
    void createTheOldAllocators() {
        sql.execute("""
                DROP SCHEMA public CASCADE;
                CREATE SCHEMA public;
                CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT NOT NULL);
                INSERT INTO leaf_alloc VALUES ('order', %1$d), ('other', 9000000);
                CREATE TABLE cosid (name VARCHAR(100) PRIMARY KEY, last_max_id BIGINT NOT NULL);
                INSERT INTO cosid VALUES ('shop.order', %1$d), ('shop.other', 9000000);
                CREATE SEQUENCE order_seq INCREMENT BY 50 START WITH %1$d;
                """.formatted(NEAR));
    }

    @Test
    void theOpeningExampleGivesDatedTexts() {
        release(PAGE.block("A first", "yaml"))
                .run(context ->
                        assertThat(context.getBean(IdCounter.class).nextText()).matches("T-[0-9]{8}-0001"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void leafStopsBelowTheCounter(int step) {
        String fetch = "UPDATE leaf_alloc SET max_id = max_id + %1$d WHERE biz_tag = 'order' RETURNING max_id - %1$d";
        move("Fencing Leaf", "order_fence", () -> blocks(fetch, step));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void cosIdStopsBelowTheCounter(int step) {
        String fetch = "UPDATE cosid SET last_max_id = last_max_id + %1$d WHERE name = 'shop.order'"
                + " RETURNING last_max_id - %1$d + 1";
        move("Fencing CosId", "order_fence", () -> blocks(fetch, step));
    }

    @Test
    void aPlainSequenceStopsBelowTheCounter() {
        move("Fencing a sequence", "reached maximum value", () -> blocks("SELECT nextval('order_seq')", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pooled", "pooled-lo"})
    void hibernateStopsBelowTheCounter(String optimiser) {
        try (SessionFactory first = hibernate(optimiser);
                SessionFactory second = hibernate(optimiser)) {
            var instances = List.of(first, second).iterator();
            move("Fencing a sequence", "reached maximum value", () -> keysOf(instances.next()));
        }
    }

    @Test
    void aFenceThatWasPassedIsRefused() {
        sql.execute("""
                UPDATE leaf_alloc SET max_id = 5000001;
                UPDATE cosid SET last_max_id = 5000000;
                SELECT setval('order_seq', 4999951);
                """);

        assertThatThrownBy(() -> fence("Fencing Leaf")).hasStackTraceContaining("is violated by some row");
        assertThatThrownBy(() -> fence("Fencing CosId")).hasStackTraceContaining("is violated by some row");
        assertThatThrownBy(() -> fence("Fencing a sequence")).hasStackTraceContaining("greater than MAXVALUE");
    }

    /** Two old instances hold blocks from before the fence, and then use up the room while the new release issues. */
    private void move(String heading, String refusal, Supplier<LongSupplier> oldInstance) {
        List<LongSupplier> instances = List.of(oldInstance.get(), oldInstance.get());
        Queue<Long> old = new ConcurrentLinkedQueue<>();
        instances.forEach(instance -> old.add(instance.getAsLong()));

        fence(heading);

        release(MOVING.block("To a counter", "yaml")).run(context -> {
            IdCounter counter = orders(context);
            Queue<Long> fresh = new ConcurrentLinkedQueue<>();
            List<CompletableFuture<Void>> running = instances.stream()
                    .map(instance -> CompletableFuture.runAsync(
                            () -> {
                                for (int i = 0; i < 3_000; i++) {
                                    fresh.add(counter.next());
                                    old.add(instance.getAsLong());
                                }
                            },
                            job -> new Thread(job).start()))
                    .toList();
            for (CompletableFuture<Void> instance : running) {
                assertThatThrownBy(() -> instance.get(60, TimeUnit.SECONDS)).hasStackTraceContaining(refusal);
            }

            assertThat(old).doesNotHaveDuplicates().allMatch(number -> number < FENCE);
            assertThat(old).as("the room was used up").anyMatch(number -> number >= FENCE - 100);
            assertThat(fresh).doesNotHaveDuplicates().contains(FENCE).allMatch(number -> number >= FENCE);
        });
    }

    private static void fence(String heading) {
        sql.execute(MOVING.block(heading, "sql"));
    }

    /** An old instance, whose statement reserves a block and returns its first number. */
    private static LongSupplier blocks(String fetch, int step) {
        return new LongSupplier() {
            private long next;
            private long end;

            @Override
            public long getAsLong() {
                if (next == end) {
                    next = sql.queryForObject(fetch.formatted(step), Long.class);
                    end = next + step;
                }
                return next++;
            }
        };
    }

    private static SessionFactory hibernate(String optimiser) {
        LocalContainerEntityManagerFactoryBean factory =
                Jpa.factory(dataSource, Map.of("hibernate.id.optimizer.pooled.preferred", optimiser), Invoice.class);
        factory.afterPropertiesSet();
        return factory.getObject().unwrap(SessionFactory.class);
    }

    private static LongSupplier keysOf(SessionFactory instance) {
        return () -> {
            try (Session session = instance.openSession()) {
                Invoice order = new Invoice();
                session.persist(order);
                return order.id;
            }
        };
    }

    private ApplicationContextRunner release(String yaml) {
        var settings = Machine.unchecked(() -> new YamlPropertySourceLoader()
                .load("page", new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8))));
        return Contexts.runner(state)
                .withBean(DataSource.class, () -> new DelegatingDataSource(dataSource))
                .withPropertyValues("snowflake.strategy=jdbc", "snowflake.jdbc.initialize-schema=always")
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(settings.get(0)));
    }

    private static IdCounter orders(ApplicationContext context) {
        return BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                context.getAutowireCapableBeanFactory(), IdCounter.class, "order");
    }

    @Entity(name = "Invoice")
    static class Invoice {

        @Id
        @GeneratedValue(generator = "order_seq")
        @SequenceGenerator(name = "order_seq", sequenceName = "order_seq", allocationSize = 50)
        Long id;
    }
}
