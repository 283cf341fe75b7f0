package io.github.snowflakeid.faults;

import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** An application that writes invoices until it is killed, or for two minutes. It rolls one transaction in five back. */
final class SeriesWriter {

    private SeriesWriter() {}

    public static void main(String[] arguments) {
        Contexts.runner(Path.of("marks"))
                .withConfiguration(Contexts.boots(
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration",
                        "TransactionAutoConfiguration",
                        "JdbcTemplateAutoConfiguration"))
                .withPropertyValues(
                        "spring.datasource.url=" + arguments[0],
                        "spring.datasource.hikari.connection-timeout=500",
                        "snowflake.worker-id=" + arguments[1],
                        "snowflake.jdbc.initialize-schema=always",
                        "snowflake.series.invoice.reset=yearly",
                        "snowflake.series.invoice.format={date:yyyy}-{number}")
                .run(context -> Machine.together(2, thread -> {
                    Random random = new Random(thread);
                    for (long end = System.nanoTime() + 120_000_000_000L; System.nanoTime() < end; ) {
                        String tenant = "t" + random.nextInt(3);
                        LocalDate date = LocalDate.of(2026, 12, 31).plusDays(random.nextInt(2));
                        try {
                            context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                                context.getBean(JdbcTemplate.class)
                                        .update(
                                                "INSERT INTO invoice VALUES (?, ?, ?)",
                                                Integer.valueOf(arguments[1]),
                                                tenant + date.getYear(),
                                                context.getBean(NumberSeries.class)
                                                        .scope(tenant)
                                                        .on(date)
                                                        .next());
                                if (random.nextInt(5) == 0) {
                                    transaction.setRollbackOnly();
                                }
                            });
                        } catch (DataAccessException | TransactionException e) {
                            LockSupport.parkNanos(20_000_000);
                        }
                    }
                    return thread;
                }));
    }
}
