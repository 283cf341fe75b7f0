package io.github.snowflakeid.series;

import io.github.snowflakeid.testing.Contexts;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

/** An application with one series, and with Spring's own proxies and listeners around the code that a test gives it. */
final class Shop {

    private Shop() {}

    static ApplicationContextRunner onJdbc(Path directory, String url) {
        return Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionManagerCustomizationAutoConfiguration",
                        "TransactionAutoConfiguration",
                        "JdbcTemplateAutoConfiguration"))
                .withBean(Methods.class)
                .withBean(Listeners.class)
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.minimum-idle=1",
                        "snowflake.worker-id=1",
                        "snowflake.series.invoice.start=1");
    }

    static ApplicationContextRunner onJpa(Path directory, String url) {
        return onJdbc(directory, url)
                .withConfiguration(Contexts.boots("HibernateJpaAutoConfiguration"))
                .withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
                .withBean(
                        PersistenceManagedTypes.class,
                        () -> PersistenceManagedTypes.of(
                                Receipt.Assigned.class.getName(),
                                Receipt.Identity.class.getName(),
                                Receipt.Snowflake.class.getName()));
    }

    /** The tables have no unique index on the number, which would hide a repeat behind a refusal. */
    static void createTables(JdbcTemplate sql, String identity) {
        sql.execute("CREATE TABLE receipt_assigned (id BIGINT PRIMARY KEY, number BIGINT, note VARCHAR(10))");
        sql.execute("CREATE TABLE receipt_snowflake (id BIGINT PRIMARY KEY, number BIGINT, note VARCHAR(10))");
        sql.execute("CREATE TABLE receipt_identity (id BIGINT " + identity
                + " PRIMARY KEY, number BIGINT, note VARCHAR(10))");
    }

    static void insert(JdbcTemplate sql, NumberSeries series) {
        sql.update("INSERT INTO receipt_assigned (id, number) VALUES (?, ?)", Receipt.newKey(), series.next());
    }

    static List<Long> numbers(JdbcTemplate sql) {
        return sql.queryForList("""
                SELECT number FROM receipt_assigned UNION ALL SELECT number FROM receipt_identity
                UNION ALL SELECT number FROM receipt_snowflake ORDER BY number""", Long.class);
    }

    static class Methods {

        @Transactional(propagation = Propagation.REQUIRED)
        public void required(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void requiresNew(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.NESTED)
        public void nested(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.SUPPORTS)
        public void supports(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        public void notSupported(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.MANDATORY)
        public void mandatory(Runnable body) {
            body.run();
        }

        @Transactional(propagation = Propagation.NEVER)
        public void never(Runnable body) {
            body.run();
        }

        @Transactional(readOnly = true)
        public void readOnly(Runnable body) {
            body.run();
        }
    }

    record Event(TransactionPhase phase, Runnable body) {
        void runIn(TransactionPhase present) {
            if (phase == present) {
                body.run();
            }
        }
    }

    static class Listeners {

        @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
        public void beforeCommit(Event event) {
            event.runIn(TransactionPhase.BEFORE_COMMIT);
        }

        @TransactionalEventListener(phase = TransactionPhase.AFTER_COMMIT)
        public void afterCommit(Event event) {
            event.runIn(TransactionPhase.AFTER_COMMIT);
        }

        @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
        public void afterRollback(Event event) {
            event.runIn(TransactionPhase.AFTER_ROLLBACK);
        }

        @TransactionalEventListener(phase = TransactionPhase.AFTER_COMPLETION)
        public void afterCompletion(Event event) {
            event.runIn(TransactionPhase.AFTER_COMPLETION);
        }
    }
}
