package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.testing.BootsMapper;
import io.github.snowflakeid.testing.Contexts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.ErrorReportValve;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.AbstractApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.json.GsonHttpMessageConverter;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.validation.BindException;
import org.springframework.validation.BindingResult;
import org.springframework.validation.Errors;
import org.springframework.validation.FieldError;
import org.springframework.validation.Validator;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.support.WebExchangeBindException;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurationSupport;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What a client receives, over real HTTP, for a {@code long} that nobody declared. */
@ExtendWith(OutputCaptureExtension.class)
class UnsafeNumbersTest {
    private static final long ID = 653247040368672769L;
    private static final long SAFE = (1L << 53) - 1;
    private static final String KEYS = "snowflake.public-id.keys=AAECAwQFBgcICQoLDA0ODw==";
    private static final String MODE = "snowflake.json.unsafe-numbers=";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Each path, and a part of its reply in which # stands for the ID. */
    private static final Map<String, String> ROADS = Map.ofEntries(
            Map.entry("/value/record", "{'createdBy':#}"),
            Map.entry("/value/bare", "#"),
            Map.entry("/value/mixed", "[{'key':#},[#," + SAFE + "],#,{'tree':#}]"),
            Map.entry("/value/projection", "{'id':#}"),
            Map.entry("/problem", "'order':#"),
            Map.entry("/events", "{'createdBy':#}\n\n"),
            Map.entry("/lines", "{'createdBy':#}\n"),
            Map.entry("/array", "[{'createdBy':#}]"),
            Map.entry("/functional", "{'createdBy':#}"));

    record Row(long createdBy) {}

    record Declared(
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) @JsonProperty("a_nanos")
            long nanos,

            @JsonFormat(shape = JsonFormat.Shape.NUMBER) List<Long> b,
            @JsonStringId long c,
            @JsonStringId Map<Long, Long> d) {}

    public interface Projection {
        long getId();
    }

    @RestController
    static class Replies {
        @GetMapping(path = "/value/{kind}", produces = "application/json")
        ResponseEntity<Object> value(@PathVariable("kind") String kind) {
            return ResponseEntity.ok(
                    switch (kind) {
                        case "record" -> new Row(ID);
                        case "bare" -> ID;
                        case "mixed" ->
                            List.of(
                                    Map.of("key", ID),
                                    new long[] {ID, SAFE},
                                    new AtomicLong(ID),
                                    new BootsMapper().valueToTree(Map.of("tree", ID)));
                        case "projection" ->
                            new SpelAwareProxyProjectionFactory().createProjection(Projection.class, Map.of("id", ID));
                        case "declared" -> new Declared(ID, List.of(ID), ID, Map.of(ID, ID));
                        case "keyed" -> Map.of("totals", Map.of(ID, 1));
                        case "late" -> {
                            List<Long> many = new ArrayList<>(Collections.nCopies(5_000, SAFE));
                            many.add(ID);
                            yield many;
                        }
                        default -> List.of(SAFE, -SAFE, SAFE + 1, Long.MIN_VALUE);
                    });
        }

        @GetMapping("/negotiated")
        List<Object> negotiated() {
            return List.of(List.of(new Row(ID)), new long[] {ID});
        }

        @GetMapping("/problem")
        Row problem() {
            throw new ArithmeticException();
        }

        @ExceptionHandler
        ProblemDetail handle(ArithmeticException failure) {
            ProblemDetail problem = ProblemDetail.forStatus(HttpStatus.CONFLICT);
            problem.setProperty("order", ID);
            return problem;
        }

        @GetMapping(path = "/events", produces = "text/event-stream")
        Flux<Row> events() {
            return array();
        }

        @GetMapping(path = "/lines", produces = "application/x-ndjson")
        Flux<Row> lines() {
            return array();
        }

        @GetMapping(path = "/array", produces = "application/json")
        Flux<Row> array() {
            return Flux.just(new Row(ID));
        }
    }

    record Purchase(@PublicId("ord") long id) {}

    record Refund(@JsonIgnore Purchase purchase) {
        public long getPurchaseId() {
            return purchase.id();
        }
    }

    /** The ways in which a declared key gets out of its property. */
    @RestController
    static class Escapes {
        @GetMapping("/keyset")
        Map<String, Object> keyset() {
            Window<Purchase> window =
                    Window.from(List.of(new Purchase(ID)), index -> ScrollPosition.forward(Map.of("after", ID)));
            return Map.of("content", window.getContent(), "next", window.positionAt(0));
        }

        @GetMapping("/derived")
        Refund derived() {
            return new Refund(new Purchase(ID));
        }

        @InitBinder
        void refuseEveryPurchase(WebDataBinder binder) {
            if (binder.getObjectName().equals("purchase")) {
                binder.addValidators(Validator.forInstanceOf(
                        Purchase.class, (purchase, errors) -> errors.rejectValue("id", "closed")));
            }
        }

        @GetMapping("/rejected")
        Purchase rejected(@Validated Purchase purchase) {
            return purchase;
        }

        @ExceptionHandler({BindException.class, WebExchangeBindException.class})
        ResponseEntity<List<FieldError>> echo(Exception failure) {
            return ResponseEntity.status(HttpStatus.CONFLICT).body(((Errors) failure).getFieldErrors());
        }

        @GetMapping("/formatted")
        Map<String, Object> formatted(@Validated Purchase purchase, BindingResult errors) {
            return Map.of("value", errors.getFieldValue("id"));
        }
    }

    @RestController
    static class DeepIdentity {
        @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
        record Node(@PublicId("ord") long id) {}

        record Tree(Node root) {}

        @GetMapping("/tree")
        Tree tree() {
            return new Tree(new Node(ID));
        }
    }

    record Client(int port) {
        HttpRequest request(String path) {
            return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .timeout(Duration.ofSeconds(30))
                    .build();
        }

        HttpResponse<String> get(String path) throws Exception {
            return HTTP.send(request(path), HttpResponse.BodyHandlers.ofString());
        }

        HttpResponse<String> inUtf16(String path) throws Exception {
            return HTTP.send(
                    HttpRequest.newBuilder(request(path), (name, value) -> true)
                            .header("Accept", "application/json;charset=UTF-16BE")
                            .build(),
                    HttpResponse.BodyHandlers.ofString(StandardCharsets.UTF_16BE));
        }

        /** The status and all that arrived. A stream that has begun can only fail by breaking off. */
        String received(String path) throws Exception {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            String status;
            try {
                status = ""
                        + HTTP.send(
                                        request(path),
                                        HttpResponse.BodyHandlers.ofByteArrayConsumer(
                                                part -> part.ifPresent(body::writeBytes)))
                                .statusCode();
            } catch (IOException e) {
                status = "broken";
            }
            return status + " " + body.toString(StandardCharsets.UTF_8);
        }

        void assertEveryRoadHas(String id) throws Exception {
            for (Map.Entry<String, String> road : ROADS.entrySet()) {
                assertThat(get(road.getKey()).body()).as(road.getKey()).contains(json(road.getValue(), id));
            }
        }
    }

    private static String json(String pattern, Object id) {
        return pattern.replace("#", id.toString()).replace('\'', '"');
    }

    abstract static class Cases {
        abstract AbstractApplicationContextRunner<?, ?, ?> stack();

        abstract Class<?> ownConfiguration();

        abstract void serve(ApplicationContext context, ThrowingConsumer<Client> test) throws Exception;

        AbstractApplicationContextRunner<?, ?, ?> application(String... properties) {
            return stack().withConfiguration(Contexts.boots("SnowflakeAutoConfiguration", "JacksonAutoConfiguration"))
                    .withUserConfiguration(Replies.class)
                    .withPropertyValues("snowflake.worker-id=1")
                    .withPropertyValues(properties);
        }

        @Test
        void withNoSettingsItIsAStringOnEveryRoad() {
            application()
                    .run(context -> serve(context, client -> {
                        client.assertEveryRoadHas("'" + ID + "'");
                        assertThat(client.get("/value/edges").body())
                                .isEqualTo(json("[#,-#,'9007199254740992','-9223372036854775808']", SAFE));
                        assertThat(client.get("/value/declared").body())
                                .contains(json("'a_nanos':#", ID), json("'b':[#]", ID), json("'c':'#'", ID));
                        assertThat(client.get("/value/keyed").body()).isEqualTo(json("{'totals':{'#':1}}", ID));
                        Object mapper = context.getBean(BootsMapper.class.getSuperclass());
                        assertThat(mapper.getClass()
                                        .getMethod("writeValueAsString", Object.class)
                                        .invoke(mapper, new Row(ID)))
                                .isEqualTo(json("{'createdBy':#}", ID));
                    }));
        }

        @Test
        void aDeclaredNumberStaysOneIfTheMapperWroteItsClassDuringStartUp() {
            application()
                    .withUserConfiguration(EarlyWriter.class)
                    .run(context -> serve(
                            context,
                            client -> assertThat(client.get("/value/declared").body())
                                    .contains(json("'a_nanos':#", ID))));
        }

        @Test
        void itHoldsUnderTheApplicationsOwnConfiguration() {
            application()
                    .withUserConfiguration(ownConfiguration())
                    .run(context -> serve(context, client -> client.assertEveryRoadHas("'" + ID + "'")));
        }

        @Test
        void withKeysTheReplyFailsAndShowsNoDigit(CapturedOutput log) {
            application(KEYS)
                    .run(context -> serve(context, client -> {
                        for (String path : ROADS.keySet()) {
                            assertThat(client.received(path))
                                    .as(path)
                                    .matches("(?s)(500|broken) .*")
                                    .doesNotContain("" + ID);
                        }
                        assertThat(client.received("/value/keyed"))
                                .startsWith("500 ")
                                .doesNotContain("" + ID);
                        assertThat(client.get("/value/declared").statusCode()).isEqualTo(200);
                        assertThat(client.received("/value/late"))
                                .doesNotContain("" + ID)
                                .doesNotEndWith("]");
                    }));
            assertThat(log.getAll().lines())
                    .anySatisfy(line ->
                            assertThat(line).contains("Row.createdBy", "@PublicId", "@JsonStringId", "@JsonFormat"))
                    .anyMatch(line -> line.contains("Projection.id"));
        }

        @Test
        void aKeyThatLeavesItsPropertyIsAPublicIdOrFailsTheReply(CapturedOutput log) {
            application(KEYS)
                    .withUserConfiguration(Escapes.class)
                    .run(context -> serve(context, client -> {
                        String text = context.getBean(PublicIds.class).encode("ord", ID);
                        for (String path : List.of("/keyset", "/derived", "/rejected?id=" + text)) {
                            // Once an exception handler has failed, Spring answers for the validation error by itself.
                            assertThat(client.received(path))
                                    .as(path)
                                    .matches("(?s)(400|500) .*")
                                    .doesNotContain("" + ID);
                        }
                        assertThat(client.get("/formatted?id=" + text).body()).isEqualTo(json("{'value':'#'}", text));
                    }));
            assertThat(log.getAll().lines().filter(line -> line.contains("A reply failed")))
                    .anyMatch(line -> line.contains("after"))
                    .anyMatch(line -> line.contains("Refund.purchaseId"))
                    .anyMatch(line -> line.contains("FieldError.rejectedValue"));
        }

        @Test
        void startUpLooksDeepIntoTheTypesOnlyIfThereAreKeys() {
            application(KEYS)
                    .withUserConfiguration(DeepIdentity.class)
                    .run(context ->
                            assertThat(context).getFailure().hasMessageContaining("@JsonIdentityInfo would show"));
            application()
                    .withUserConfiguration(DeepIdentity.class)
                    .run(context -> serve(
                            context,
                            client -> assertThat(client.received("/tree"))
                                    .matches("(?s)(406|500|broken) .*")
                                    .doesNotContain("" + ID)));
        }

        @Test
        void warnKeepsTheNumberAndNamesEachPropertyOnce(CapturedOutput log) {
            application(KEYS, MODE + "warn")
                    .run(context -> serve(context, client -> client.assertEveryRoadHas("" + ID)));
            assertThat(log.getAll().lines().filter(line -> line.contains("Row.createdBy")))
                    .hasSize(1);
        }

        @Test
        void ignoreKeepsTheNumber(CapturedOutput log) {
            application(MODE + "ignore").run(context -> serve(context, client -> client.assertEveryRoadHas("" + ID)));
            assertThat(log).doesNotContain("2^53");
        }
    }

    @Nested
    class Mvc extends Cases {
        @TempDir
        Path directory;

        @Override
        WebApplicationContextRunner stack() {
            return new WebApplicationContextRunner()
                    .withConfiguration(Contexts.boots(
                            "WebMvcIdsAutoConfiguration",
                            "WebMvcAutoConfiguration",
                            "HttpMessageConvertersAutoConfiguration"))
                    .withUserConfiguration(MvcRoutes.class);
        }

        @Override
        Class<?> ownConfiguration() {
            return OwnMvc.class;
        }

        @Override
        void serve(ApplicationContext context, ThrowingConsumer<Client> test) throws Exception {
            Tomcat tomcat = new Tomcat();
            tomcat.setBaseDir(directory.toString());
            tomcat.setPort(0);
            tomcat.getConnector().setProperty("address", "127.0.0.1");
            // As under Spring Boot, the error page shows no exception, whose message can quote the value that failed.
            ErrorReportValve errors = new ErrorReportValve();
            errors.setShowReport(false);
            tomcat.getHost().getPipeline().addValve(errors);
            Context root = tomcat.addContext("", null);
            Wrapper servlet = Tomcat.addServlet(root, "mvc", new DispatcherServlet((WebApplicationContext) context));
            servlet.setAsyncSupported(true);
            servlet.addMapping("/");
            tomcat.start();
            try {
                test.accept(new Client(tomcat.getConnector().getLocalPort()));
            } finally {
                tomcat.stop();
                tomcat.destroy();
            }
        }

        @Test
        void askingForAnotherEncodingGetsNoNumberPastTheNet() {
            application()
                    .run(context -> serve(
                            context,
                            client -> assertThat(client.inUtf16("/negotiated").body())
                                    .isEqualTo(json("[[{'createdBy':'#'}],['#']]", ID))));
        }

        @Test
        void gsonKeepsItsNumbersAndCannotPromiseMore(CapturedOutput log) {
            WebApplicationContextRunner gson = new WebApplicationContextRunner()
                    .withConfiguration(Contexts.boots("WebMvcIdsAutoConfiguration"))
                    .withUserConfiguration(OnlyGson.class, Replies.class);
            gson.run(context -> serve(
                    context,
                    client -> assertThat(client.get("/value/bare").body()).isEqualTo("" + ID)));
            assertThat(log).contains("unsafe-numbers cannot catch");
            gson.withPropertyValues(KEYS)
                    .run(context -> assertThat(context)
                            .getFailure()
                            .hasMessageContainingAll("unsafe-numbers cannot catch", "Gson"));
            gson.withPropertyValues(KEYS, MODE + "ignore")
                    .run(context -> assertThat(context).hasNotFailed());
            gson.withUserConfiguration(Escapes.class)
                    .run(context ->
                            assertThat(context).getFailure().hasMessageContaining("GsonHttpMessageConverter ignores"));
            gson.withPropertyValues("snowflake.json.string-ids=true")
                    .run(context ->
                            assertThat(context).getFailure().hasMessageContainingAll("string-ids cannot work", "Gson"));
        }
    }

    @Nested
    class WebFlux extends Cases {
        @Override
        ReactiveWebApplicationContextRunner stack() {
            return new ReactiveWebApplicationContextRunner()
                    .withConfiguration(Contexts.boots(
                            "WebFluxIdsAutoConfiguration", "WebFluxAutoConfiguration", "CodecsAutoConfiguration"))
                    .withUserConfiguration(FluxRoutes.class);
        }

        @Override
        Class<?> ownConfiguration() {
            return OwnFlux.class;
        }

        @Override
        void serve(ApplicationContext context, ThrowingConsumer<Client> test) {
            DisposableServer server = HttpServer.create()
                    .host("127.0.0.1")
                    .handle(new ReactorHttpHandlerAdapter(
                            WebHttpHandlerBuilder.applicationContext(context).build()))
                    .bindNow();
            try {
                test.accept(new Client(server.port()));
            } finally {
                server.disposeNow();
            }
        }
    }

    static class EarlyWriter {
        EarlyWriter(ApplicationContext context) {
            ReflectionTestUtils.invokeMethod(
                    context.getBean(BootsMapper.class.getSuperclass()),
                    "writeValueAsString",
                    new Declared(ID, List.of(ID), ID, Map.of()));
        }
    }

    @EnableWebMvc
    static class OwnMvc {}

    @EnableWebFlux
    static class OwnFlux {}

    static class OnlyGson extends WebMvcConfigurationSupport {
        @Override
        @SuppressWarnings("removal") // Spring 7 has a successor, which Spring 6 lacks.
        protected void configureMessageConverters(List<HttpMessageConverter<?>> converters) {
            converters.add(new GsonHttpMessageConverter());
        }
    }

    static class MvcRoutes {
        @Bean
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/functional", request -> ServerResponse.ok().body(new Row(ID)))
                    .build();
        }
    }

    static class FluxRoutes {
        @Bean
        org.springframework.web.reactive.function.server.RouterFunction<?> routes() {
            return org.springframework.web.reactive.function.server.RouterFunctions.route()
                    .GET(
                            "/functional",
                            request -> org.springframework.web.reactive.function.server.ServerResponse.ok()
                                    .bodyValue(new Row(ID)))
                    .build();
        }
    }
}
