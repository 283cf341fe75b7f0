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

    private static final int JVMS = 11;
    private static final int PAIRS = 1_000;
    private static final int REPLIES_IN_A_TURN = 50;

    record Item(String name, int quantity, long cents) {}

    record Order(long id, long customerId, String status, String address, Instant created, List<Item> items) {}

    private record Reply(OutputStream getBody, HttpHeaders getHeaders) implements HttpOutputMessage {}

    private UnsafeNumberCost() {}

    /** Each JVM compiles the code in its own way, which moves the result by as much as the cost. */
    static Table table() throws IOException, InterruptedException {
        Table table = new Table("Keys", "`ignore`, µs a reply", "Added by `auto`", "Lowest and highest JVM");
        for (long firstKey : new long[] {1L << 60, 1_000_000}) {
            double[] micros = new double[JVMS];
            double[] added = new double[JVMS];
            for (int jvm = 0; jvm < JVMS; jvm++) {
                List<String> figures =
                        Jvm.CURRENT.lastLine(Jvm.CLASS_PATH, UnsafeNumberCost.class.getName(), "" + firstKey);
                micros[jvm] = Double.parseDouble(figures.get(0));
                added[jvm] = 100 * (Double.parseDouble(figures.get(1)) - 1);
            }
            table.row(
                    firstKey > Integer.MAX_VALUE ? "40 Snowflake IDs" : "40 small numbers",
                    Table.format("%.1f", Table.percentile(micros, 50)),
                    Table.format("%.1f%%", Table.percentile(added, 50)),
                    Table.format("%.1f%% and %.1f%%", Table.percentile(added, 0), Table.percentile(added, 100)));
        }
        return table;
    }

    /** The machine's speed drifts by more than the cost, so each turn is compared with the one just before it. */
    public static void main(String[] firstKey) {
        HttpMessageConverter<Object> auto = converter("auto");
        HttpMessageConverter<Object> ignore = converter("ignore");
        List<Order> page = page(Long.parseLong(firstKey[0]));
        if (quotesIds(auto, page) != (page.get(0).id() > Integer.MAX_VALUE) || quotesIds(ignore, page)) {
            throw new IllegalStateException("Only the converter for auto should quote IDs. Mend the benchmark.");
        }
        double[] micros = new double[PAIRS];
        double[] ratios = new double[PAIRS];
        for (int pair = -3 * PAIRS; pair < PAIRS; pair++) {
            int at = Math.max(0, pair);
            micros[at] = micros(writer(ignore, page));
            ratios[at] = micros(writer(auto, page)) / micros[at];
        }
        System.out.println(Table.percentile(micros, 50) + " " + Table.percentile(ratios, 50));
    }

    private static double micros(Runnable writer) {
        long start = System.nanoTime();
        for (int reply = 0; reply < REPLIES_IN_A_TURN; reply++) {
            writer.run();
        }
        return (System.nanoTime() - start) / 1e3 / REPLIES_IN_A_TURN;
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
