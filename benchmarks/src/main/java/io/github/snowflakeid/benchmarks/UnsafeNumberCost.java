package io.github.snowflakeid.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.context.ConfigurableApplicationContext;

/** What the default of {@code snowflake.json.unsafe-numbers} adds to writing a page of 20 orders. */
final class UnsafeNumberCost {
    record Item(String name, int quantity, long cents) {}

    record Order(long id, long customerId, String status, String address, Instant created, List<Item> items) {}

    private UnsafeNumberCost() {}

    static Table table() {
        List<Order> page = LongStream.range(0, 20)
                .mapToObj(i -> new Order(
                        (1L << 60) + i,
                        (1L << 59) + i,
                        "shipped",
                        i + " Harbour Street, Wellington",
                        Instant.ofEpochSecond(1_800_000_000 + i),
                        List.of(new Item("green tea", 2, 450 + i), new Item("plum jam", 1, 620))))
                .toList();
        double[] rates = Turns.rates(1, writer("warn", page), writer("ignore", page));
        return new Table("`warn`, µs a reply", "`ignore`", "Added")
                .row(
                        Table.format("%.2f", 1e6 / rates[0]),
                        Table.format("%.2f", 1e6 / rates[1]),
                        Table.format("%.1f%%", 100 * (rates[1] / rates[0] - 1)));
    }

    private static Runnable writer(String mode, Object reply) {
        try (ConfigurableApplicationContext context =
                Application.start(false, "snowflake.strategy=static", "snowflake.json.unsafe-numbers=" + mode)) {
            ObjectMapper mapper = context.getBean(ObjectMapper.class);
            return () -> {
                try {
                    mapper.writeValue(OutputStream.nullOutputStream(), reply);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
        }
    }
}
