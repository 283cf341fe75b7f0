package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.MockMvcIds;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;

/** One table of roads, driven with a known ID on each kind of application. */
class RoadsTest {
    private static final String DIGITS = Long.toString(JavaRoads.ID);
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** A path and perhaps a body, in which @ stands for the ID. */
    private static final String ROADS = """
        /orders/@
        /orders?id=@
        /orders?id=%20@,@
        /orders/@%20
        /constructed?id=@
        /functional/record?id=@
        /functional/bean?id=@
        /functional/typed?id=@&line=7
        /typed/@/7
        /typed?id=@,@
        /typed-form?id=@&line=7
        /typed                   {"id":"@","line":"7"}
        /graphql                 {"query":"query($id: ID!) { typed(id: $id, line: 7) { id } }","variables":{"id":"@"}}
        /orders                  {"id":"@"}
        /composed                {"id":"@"}
        /built                   {"id":"@"}
        /kotlin/data             {"id":"@"}
        /kotlin/overriding       {"id":"@"}
        /kotlin/inside           {"id":"@"}
        /kotlin/inside-nullable  {"id":"@"}
        /kotlin/inside-list      {"id":["@"]}
        /kotlin/inside-key       {"id":{"@":1}}
        /kotlin/outside          {"id":"@"}
        /kotlin/outside-nullable {"id":"@"}
        /kotlin/inside/@
        /kotlin/outside/@
        /kotlin/nullable?id=@
        /kotlin/list?id=@
        /kotlin/form?id=@
        /graphql                 {"query":"query($id: ID!) { order(id: $id) { id } }","variables":{"id":"@"}}
        /graphql                 {"query":"query($ids: [ID!]!) { orders(ids: $ids) { id } }","variables":{"ids":["@"]}}
        /graphql                 {"query":"query($id: ID!) { search(filter: {orders: [{id: $id}]}) { id } }","variables":{"id":"@"}}
        /graphql                 {"query":"query($id: ID!) { later(id: $id) }","variables":{"id":"@"}}
        """;

    private static final String CLIENTS = "/exchange/@\n/feign/@\n/typed-clients/@";

    @EnableWebMvc
    static class OwnMvc {}

    @EnableWebFlux
    static class OwnFlux {}

    @Test
    void springMvc() throws Exception {
        drive(WebApplicationType.SERVLET, ROADS + CLIENTS, ServletRoads.class);
    }

    @Test
    void springMvcThatTheApplicationConfigures() throws Exception {
        drive(WebApplicationType.SERVLET, ROADS + CLIENTS, ServletRoads.class, OwnMvc.class);
    }

    @Test
    void webFlux() throws Exception {
        drive(WebApplicationType.REACTIVE, ROADS, ReactiveRoads.class);
    }

    @Test
    void webFluxThatTheApplicationConfigures() throws Exception {
        drive(WebApplicationType.REACTIVE, ROADS, ReactiveRoads.class, OwnFlux.class);
    }

    @Test
    void standaloneSetup() throws Exception {
        PublicIds ids = PublicIds.of(List.of("AAECAwQFBgcICQoLDA0ODw=="));
        String text = ids.encode("ord", JavaRoads.ID);
        MockMvc mvc = MockMvcBuilders.standaloneSetup(new JavaRoads(ids))
                .apply(MockMvcIds.with(ids).andStringIds())
                .build();

        mvc.perform(get("/orders/" + text)).andExpect(jsonPath("$.id").value(text));
        mvc.perform(get("/orders/" + DIGITS)).andExpect(status().isBadRequest());
        mvc.perform(get("/strings/undeclared")).andExpect(jsonPath("$.userId").isString());
    }

    private static void drive(WebApplicationType type, String roads, Class<?>... own) throws Exception {
        Class<?>[] sources = Stream.concat(
                        Stream.of(own), Stream.of(JavaRoads.class, JavaRoads.GraphQl.class, KotlinRoads.class))
                .toArray(Class<?>[]::new);
        try (var application = Applications.start(type, Applications.WITHOUT_DATA_REST, sources)) {
            String base = "http://127.0.0.1:" + application.getEnvironment().getProperty("server.port");
            String text = application.getBean(PublicIds.class).encode("ord", JavaRoads.ID);
            List<String> faults = new ArrayList<>();
            for (String road : roads.lines().toList()) {
                HttpResponse<String> reply = send(base, road.replace("@", text));
                if (reply.statusCode() > 201
                        || !reply.body().contains(text)
                        || (reply.headers().map() + reply.body()).contains(DIGITS)) {
                    faults.add(road + " gave " + reply.statusCode() + " " + reply.body());
                }
                for (String raw : List.of(
                        road.replace("@", DIGITS), road.replace("\"@\"", "@").replace("@", DIGITS))) {
                    HttpResponse<String> refusal = send(base, raw);
                    if (refusal.statusCode() != 400 && !refusal.body().contains("BAD_REQUEST")) {
                        faults.add(raw + " gave " + refusal.statusCode() + " " + refusal.body());
                    }
                }
            }
            assertThat(faults).isEmpty();
            assertThat(readByJavaScript(base, "undeclared", "one", "many"))
                    .hasSize(5)
                    .containsOnly(DIGITS);
        }
    }

    private static HttpResponse<String> send(String base, String road) throws Exception {
        String[] parts = road.split(" +", 2);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + parts[0]))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", "application/json");
        return HTTP.send(
                (parts.length == 1 ? request : request.POST(HttpRequest.BodyPublishers.ofString(parts[1]))).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static List<String> readByJavaScript(String base, String... paths) throws Exception {
        List<String> command = new ArrayList<>(List.of("node", "src/test/resources/client.mjs"));
        Stream.of(paths).forEach(path -> command.add(base + "/strings/" + path));
        Process node = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(node.waitFor(60, TimeUnit.SECONDS)).isTrue();
            return node.inputReader().lines().toList();
        } finally {
            node.destroyForcibly();
        }
    }
}
