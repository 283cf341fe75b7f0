package io.github.snowflakeid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** What the default of {@code snowflake.json.unsafe-numbers} adds when Spring MVC writes a page of 20 orders. */
final class UnsafeNumberCost {
    record Item(String name, int quantity, long cents) {}

    record Order(long id, long customerId, String status, String address, Instant created, List<Item> items) {}

    private record Reply(OutputStream getBody, HttpHeaders getHeaders) implements HttpOutputMessage {}

    private UnsafeNumberCost() {}

    static Table table() {
        HttpMessageConverter<Object> auto = converter("auto");
        HttpMessageConverter<Object> ignore = converter("ignore");
        List<Order> large = page(1L << 60);
        List<Order> small = page(1_000_000);
        if (!quotesIds(auto, large) || quotesIds(ignore, large)) {
            throw new IllegalStateException("Only the converter for auto should quote IDs. Mend the benchmark.");
        }
        double[] rates =
                Turns.rates(1, writer(auto, large), writer(ignore, large), writer(auto, small), writer(ignore, small));
        return new Table("Keys", "`auto`, µs a reply", "`ignore`", "Added")
                .row(cells("40 Snowflake IDs", rates[0], rates[1]))
                .row(cells("40 small numbers", rates[2], rates[3]));
    }

    private static String[] cells(String keys, double auto, double ignore) {
        return new String[] {
            keys,
            Table.format("%.2f", 1e6 / auto),
            Table.format("%.2f", 1e6 / ignore),
            Table.format("%.1f%%", 100 * (ignore / auto - 1))
        };
    }

    private static List<Order> page(long firstKey) {
        return LongStream.range(0, 20)
                .mapToObj(i -> new Order(
                        firstKey + i,
                        firstKey / 2 + i,
                        "shipped",
                        i + " Harbour Street, Wellington",
                        Instant.ofEpochSecond(1_800_000_000 + i),
                        List.of(new Item("green tea", 2, 450 + i), new Item("plum jam", 1, 620))))
                .toList();
    }

    /** The converter that writes the replies of a web application, which opens no port here. */
    @SuppressWarnings("unchecked")
    private static HttpMessageConverter<Object> converter(String mode) {
        try (ConfigurableApplicationContext context = Application.start(
                false,
                "spring.main.web-application-type=servlet",
                "server.port=-1",
                "snowflake.strategy=static",
                "snowflake.json.unsafe-numbers=" + mode)) {
            return (HttpMessageConverter<Object>)
                    context.getBean(RequestMappingHandlerAdapter.class).getMessageConverters().stream()
                            .filter(each -> each.canWrite(Order.class, MediaType.APPLICATION_JSON))
                            .findFirst()
                            .orElseThrow();
        }
    }

    private static boolean quotesIds(HttpMessageConverter<Object> converter, List<Order> page) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        write(converter, page, body);
        return body.toString(UTF_8).contains("\"id\":\"");
    }

    private static Runnable writer(HttpMessageConverter<Object> converter, List<Order> page) {
        return () -> write(converter, page, OutputStream.nullOutputStream());
    }

    private static void write(HttpMessageConverter<Object> converter, List<Order> page, OutputStream body) {
        try {
            converter.write(page, MediaType.APPLICATION_JSON, new Reply(body, new HttpHeaders()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
