package io.github.snowflakeid.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.snowflakeid.testing.BootsMapper;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.WebApplications;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.AbstractApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.mock.http.client.MockClientHttpRequest;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.reactive.server.EntityExchangeResult;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.client.MockMvcWebTestClient;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * An application that declares no ID gives the same bytes with the starter and without it. The one difference is that
 * its own replies quote a {@code long} that JavaScript would round.
 */
class DoNoHarmTest {

    private static final long LARGEST_SAFE = (1L << 53) - 1;
    private static final long UNSAFE = 653247040368672769L;

    private static final List<String> REPLIES = List.of(
            "order", "long", "list", "map", "tree", "view", "filter", "typed", "echo", "problem", "events", "optional");

    /** These paths return, as text, JSON that is no reply of Jackson's, or that the application sent elsewhere. */
    private static final List<String> UNTOUCHED = List.of("message", "cache", "rest-client", "web-client", "declared");

    /** The class {@code Absent} is deleted once this is compiled, as if it came from an optional dependency. */
    private static final String WITH_AN_ABSENT_CLASS = """
            import java.util.List;
            import org.springframework.web.bind.annotation.*;

            class Absent {}

            @RestController
            public class Reports {
                public static class Report {
                    public String title = "yearly";
                    private transient List<Absent> charts;
                }

                @RequestMapping("/optional/*")
                public Report report() {
                    return new Report();
                }
            }
            """;

    private static URLClassLoader reports;

    enum Stack {
        WEB_MVC,
        WEB_FLUX
    }

    @BeforeAll
    static void compileReports(@TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Reports.java"), WITH_AN_ABSENT_CLASS);
        String spring = Machine.location(RestController.class).toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-nowarn", "-cp", spring, source.toString()))
                .isZero();
        Files.delete(directory.resolve("Absent.class"));
        reports = new URLClassLoader(new URL[] {directory.toUri().toURL()}, DoNoHarmTest.class.getClassLoader());
    }

    @AfterAll
    static void closeReports() throws IOException {
        reports.close();
    }

    static Stream<Arguments> applications() {
        return Stream.of(Stack.values())
                .flatMap(stack -> Stream.of(OwnJackson.values()).map(way -> Arguments.of(stack, way)));
    }

    @ParameterizedTest
    @MethodSource("applications")
    void onlyUnsafeNumbersInRepliesChange(Stack stack, OwnJackson way) {
        Map<String, String> expected = answers(application(stack, way));
        assertThat(expected.values()).noneMatch(answer -> answer.startsWith("5") || answer.startsWith("404"));
        assertThat(expected.get("/view/" + UNSAFE)).contains("" + UNSAFE).doesNotContain("secret");
        assertThat(expected.get("/filter/" + UNSAFE)).contains("" + UNSAFE).doesNotContain("secret");
        assertThat(UNTOUCHED)
                .allMatch(path -> expected.get("/" + path + "/" + UNSAFE).contains("" + UNSAFE));
        for (String path : REPLIES) {
            expected.compute(
                    "/" + path + "/" + UNSAFE,
                    (key, answer) -> answer.replaceAll("(?<=[:,\\[\n])-?" + UNSAFE + "(?![\"\\d.])", "\"$0\""));
        }

        assertSame(answers(withStarter(application(stack, way))), expected);
    }

    @ParameterizedTest
    @EnumSource
    void ignoreKeepsEveryByte(Stack stack) {
        assertSame(
                answers(withStarter(application(stack, OwnJackson.USUAL))
                        .withPropertyValues("snowflake.json.unsafe-numbers=ignore", "snowflake.enabled=false")),
                answers(application(stack, OwnJackson.USUAL)));
    }

    private static void assertSame(Map<String, String> actual, Map<String, String> expected) {
        SoftAssertions.assertSoftly(softly -> expected.forEach(
                (path, answer) -> softly.assertThat(actual.get(path)).as(path).isEqualTo(answer)));
    }

    private static AbstractApplicationContextRunner<?, ?, ?> application(Stack stack, OwnJackson way) {
        AbstractApplicationContextRunner<?, ?, ?> runner = stack == Stack.WEB_MVC
                ? new WebApplicationContextRunner().withConfiguration(WebApplications.webMvc())
                : new ReactiveWebApplicationContextRunner().withConfiguration(WebApplications.webFlux());
        return runner.withConfiguration(Contexts.boots(
                        "HttpMessageConvertersAutoConfiguration",
                        "CodecsAutoConfiguration",
                        "RestClientAutoConfiguration",
                        "WebClientAutoConfiguration"))
                .withClassLoader(reports)
                .withBean(OwnJackson.Module2.class, way)
                .withBean(OwnJackson.Module3.class, way)
                .withBean(Handlers.class)
                .withBean(ClassUtils.resolveClassName("Reports", reports));
    }

    private static AbstractApplicationContextRunner<?, ?, ?> withStarter(
            AbstractApplicationContextRunner<?, ?, ?> application) {
        return application.withConfiguration(WebApplications.starter()).withPropertyValues("snowflake.strategy=memory");
    }

    /** The status, content type and body that each path gives, for a safe number, an unsafe one and a bad one. */
    private static Map<String, String> answers(AbstractApplicationContextRunner<?, ?, ?> application) {
        Map<String, String> answers = new TreeMap<>();
        application.run(context -> {
            assertThat(context.getStartupFailure()).isNull();
            WebTestClient client = client(context.getSourceApplicationContext());
            for (long number : List.of(LARGEST_SAFE, UNSAFE)) {
                Stream.concat(REPLIES.stream(), UNTOUCHED.stream())
                        .map(path -> "/" + path + "/" + number)
                        .forEach(path -> answers.put(path, answer(client, path, "{\"id\":" + number + "}")));
            }
            answers.put("bad path", answer(client, "/long/x", "{}"));
            answers.put("bad body", answer(client, "/echo/1", "{\"id\":\"x\"}"));
        });
        return answers;
    }

    private static WebTestClient client(ApplicationContext context) {
        WebTestClient.Builder builder = context instanceof WebApplicationContext servlet
                ? MockMvcWebTestClient.bindToApplicationContext(servlet).configureClient()
                : WebTestClient.bindToApplicationContext(context).configureClient();
        return builder.responseTimeout(Duration.ofSeconds(60)).build();
    }

    private static String answer(WebTestClient client, String path, String body) {
        EntityExchangeResult<byte[]> result = client.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(body)
                .exchange()
                .expectBody()
                .returnResult();
        return result.getStatus().value() + " " + result.getResponseHeaders().getContentType() + "\n"
                + new String(Objects.requireNonNullElse(result.getResponseBody(), new byte[0]), UTF_8);
    }

    record Line(long id) {}

    record Wrapped(@JsonValue long value) {}

    record Audit(long createdBy) {}

    @SuppressWarnings("ArrayRecordComponent") // It is only written.
    record Order(
            long id,
            Long customerId,
            long negative,
            long[] lineIds,
            Optional<Long> parent,
            OptionalLong next,
            AtomicLong version,
            Object anything,
            Wrapped wrapped,
            @JsonUnwrapped Audit audit,
            OwnJackson.Money price,

            @JsonSerialize(using = OwnJackson.Hex2.class)
            @tools.jackson.databind.annotation.JsonSerialize(using = OwnJackson.Hex3.class)
            Long hash,

            @JsonFormat(shape = JsonFormat.Shape.STRING) long text,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long zero,
            @JsonRawValue String raw,
            String note,
            double weight,
            BigDecimal rate,
            Instant created) {

        static Order of(long n) {
            return new Order(
                    n,
                    n,
                    -n,
                    new long[] {1, n},
                    Optional.of(n),
                    OptionalLong.of(n),
                    new AtomicLong(n),
                    n,
                    new Wrapped(n),
                    new Audit(n),
                    new OwnJackson.Money(n),
                    n,
                    n,
                    0,
                    "{ \"kept\" : 1 }",
                    "th\u00e9 \"vert\" " + n,
                    1e19,
                    new BigDecimal(n + ".50"),
                    Instant.ofEpochSecond(1_800_000_000));
        }
    }

    record Viewed(
            @JsonView(Line.class) long id,
            @JsonView(Audit.class) long secret) {}

    @JsonFilter("own")
    record Filtered(long id, long secret) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    record Typed(long id) {}

    record Declared(
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) long nanos) {}

    @RestController
    static class Handlers {
        private final Object mapper;
        private final RestClient.Builder restClient;
        private final WebClient.Builder webClient;

        Handlers(ApplicationContext context, WebClient.Builder webClient) {
            this.mapper = context.getBean(BootsMapper.class.getSuperclass());
            // Boot 3 gives a WebFlux application no builder of a RestClient.
            this.restClient = context.getBeanProvider(RestClient.Builder.class).getIfAvailable(RestClient::builder);
            this.webClient = webClient;
        }

        @RequestMapping("/order/{n}")
        Order order(@PathVariable("n") long n) {
            return Order.of(n);
        }

        @RequestMapping("/long/{n}")
        Long one(@PathVariable("n") long n) {
            return n;
        }

        @RequestMapping("/list/{n}")
        List<Long> list(@PathVariable("n") long n) {
            return List.of(1L, n);
        }

        @RequestMapping("/map/{n}")
        Map<Object, Object> map(@PathVariable("n") long n) {
            Map<Object, Object> map = new LinkedHashMap<>();
            map.put("id", n);
            map.put(n, new ArrayList<>(List.of(1L, n, new Line(n))));
            return map;
        }

        @RequestMapping("/tree/{n}")
        Object tree(@PathVariable("n") long n) {
            return callMapper("readTree", "{\"id\":" + n + "}");
        }

        @RequestMapping("/view/{n}")
        @JsonView(Line.class)
        Viewed view(@PathVariable("n") long n) {
            return new Viewed(n, n);
        }

        @RequestMapping("/filter/{n}")
        Filtered filter(@PathVariable("n") long n) {
            return new Filtered(n, n);
        }

        @RequestMapping("/typed/{n}")
        List<Typed> typed(@PathVariable("n") long n) {
            return List.of(new Typed(n));
        }

        @RequestMapping("/declared/{n}")
        Declared declared(@PathVariable("n") long n) {
            return new Declared(n);
        }

        @RequestMapping("/echo/*")
        Line echo(@RequestBody Line line) {
            return line;
        }

        @RequestMapping("/problem/{n}")
        ResponseEntity<ProblemDetail> problem(@PathVariable("n") long n) {
            ProblemDetail problem = ProblemDetail.forStatus(HttpStatus.CONFLICT);
            problem.setProperty("order", n);
            return ResponseEntity.of(problem).build();
        }

        @RequestMapping(path = "/events/{n}", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<Line> events(@PathVariable("n") long n) {
            return Flux.just(new Line(1), new Line(n));
        }

        @RequestMapping("/message/{n}")
        String message(@PathVariable("n") long n) {
            return callMapper("writeValueAsString", Order.of(n)).toString();
        }

        /** A cache gives back what it was given, so a number must still be a number. */
        @RequestMapping("/cache/{n}")
        String cache(@PathVariable("n") long n) {
            Object stored = callMapper("writeValueAsBytes", new Line(n));
            return callMapper("readTree", stored).toString();
        }

        @RequestMapping("/rest-client/{n}")
        String restClient(@PathVariable("n") long n) {
            MockClientHttpRequest request = new MockClientHttpRequest();
            request.setResponse(new MockClientHttpResponse());
            restClient
                    .clone()
                    .requestFactory((uri, method) -> request)
                    .build()
                    .post()
                    .uri("/elsewhere")
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(Order.of(n))
                    .retrieve()
                    .toBodilessEntity();
            return request.getBodyAsString();
        }

        @RequestMapping("/web-client/{n}")
        Mono<String> webClient(@PathVariable("n") long n) {
            var request = new org.springframework.mock.http.client.reactive.MockClientHttpRequest(
                    org.springframework.http.HttpMethod.POST, "/elsewhere");
            var response = new org.springframework.mock.http.client.reactive.MockClientHttpResponse(HttpStatus.OK);
            return webClient
                    .clone()
                    .clientConnector(
                            (method, uri, write) -> write.apply(request).thenReturn(response))
                    .build()
                    .post()
                    .uri("/elsewhere")
                    .contentType(MediaType.APPLICATION_JSON)
                    .bodyValue(Order.of(n))
                    .retrieve()
                    .toBodilessEntity()
                    .then(Mono.defer(request::getBodyAsString));
        }

        /** Boot's mapper is of Jackson 2 or 3, which share the names of these methods but no type. */
        private Object callMapper(String method, Object argument) {
            return Objects.requireNonNull(ReflectionTestUtils.invokeMethod(mapper, method, argument));
        }
    }
}
