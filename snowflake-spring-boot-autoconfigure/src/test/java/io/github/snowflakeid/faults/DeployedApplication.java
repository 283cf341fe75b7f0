package io.github.snowflakeid.faults;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.testing.Contexts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * An application that has the database which its arguments name, if any. Once its input closes, it stores what {@code
 * --write} lists, each in the table or collection of that name, and ends. It also runs on the latest release.
 */
final class DeployedApplication {

    static final String READY = "Ready as worker ";
    static final int NUMBERS = 100;

    private DeployedApplication() {}

    public static void main(String[] arguments) throws IOException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(parts(String.join(" ", arguments)))
                .web(WebApplicationType.NONE)
                .run(arguments)) {
            System.out.println(READY + Contexts.nextParts(context).workerId() + ".");
            System.in.read();
            for (String table : context.getEnvironment().getProperty("write", String[].class, new String[0])) {
                switch (table) {
                    case "purchase" -> store(context, table, ids(context.getBean(IdGenerator.class)));
                    case "ticket" -> store(context, table, tickets(context.getBean(IdCounters.class)));
                    case "invoice" -> writeInvoices(context);
                    default -> throw new IllegalArgumentException(table);
                }
            }
        }
    }

    /** The class path has every client, and Boot would point the unused ones at their default addresses. */
    private static Class<?>[] parts(String arguments) {
        List<Configurations> parts = new ArrayList<>(List.of(AutoConfigurations.of(SnowflakeAutoConfiguration.class)));
        if (arguments.contains("spring.datasource.url")) {
            parts.add(Contexts.boots(
                    "DataSourceAutoConfiguration",
                    "DataSourceTransactionManagerAutoConfiguration",
                    "TransactionAutoConfiguration",
                    "JdbcTemplateAutoConfiguration"));
        }
        if (arguments.contains("mongodb.uri")) {
            parts.add(Contexts.boots("MongoAutoConfiguration", "MongoDataAutoConfiguration"));
        }
        return Configurations.getClasses(parts);
    }

    /** It takes IDs in about a thousand successive milliseconds, so that two instances meet in many of them. */
    private static List<Long> ids(IdGenerator generator) {
        List<Long> ids = new ArrayList<>();
        for (int round = 0; round < 1000; round++) {
            LongStream.of(generator.nextIds(20)).forEach(ids::add);
            LockSupport.parkNanos(1_000_000);
        }
        return ids;
    }

    private static List<Long> tickets(IdCounters counters) {
        IdCounter tickets = counters.builder("ticket").build();
        return Stream.generate(tickets::next).limit(NUMBERS).toList();
    }

    private static void writeInvoices(ConfigurableApplicationContext context) {
        NumberSeries invoices = context.getBean(NumberSeries.class);
        for (int i = 0; i < NUMBERS; i++) {
            context.getBean(TransactionTemplate.class)
                    .executeWithoutResult(transaction -> store(context, "invoice", List.of(invoices.next())));
        }
    }

    private static void store(ConfigurableApplicationContext context, String table, List<Long> values) {
        if (context.containsBean("mongoTemplate")) {
            context.getBean(MongoTemplate.class)
                    .getCollection(table)
                    .insertMany(
                            values.stream().map(id -> new Document("id", id)).toList());
        } else {
            context.getBean(JdbcTemplate.class)
                    .update(values.stream()
                            .map(id -> "(" + id + ")")
                            .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
        }
    }
}
