package io.github.snowflakeid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = "snowflake.state-directory=target/marks")
class OrdersApplicationTest {

    private String url;
    private RestClient http;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        url = "http://127.0.0.1:" + port;
        http = RestClient.create(url);
    }

    @Test
    void anOrderIsFoundByItsStringIdAndByItsTime() {
        JsonNode order = create("tea").getBody();
        String created = order.get("created").asString();

        assertThat(order.get("id").isString()).isTrue();
        assertThat(get("/orders/" + order.get("id").asString())).isEqualTo(order);
        assertThat(get("/orders?from=" + created + "&to=" + created)).contains(order);
        assertThat(get("/orders?from=2020-01-01T00:00:00Z&to=2021-01-01T00:00:00Z"))
                .isEmpty();
    }

    @Test
    void aJavaScriptClientKeepsEveryDigit(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("output");
        ProcessBuilder node = new ProcessBuilder("node", "client.mjs", url)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Process client;
        try {
            client = node.start();
        } catch (IOException missing) {
            assertThat("true".equals(System.getenv("CI")))
                    .as("Node.js is missing")
                    .isFalse();
            System.err.println("!!! TEST SKIPPED: Node.js is missing. Run scripts/test, which installs it.");
            client = Assumptions.abort();
        }
        boolean ended = client.waitFor(60, TimeUnit.SECONDS);
        client.destroyForcibly();

        assertThat(ended).isTrue();
        Matcher printed = Pattern.compile("as a string: (\\d+), found: true").matcher(Files.readString(output));
        assertThat(printed.find()).as(Files.readString(output)).isTrue();
        assertThat(get("/orders/" + printed.group(1)).get("item").asString()).isEqualTo("coffee");
    }

    @Test
    void badRequestsAreRefused() {
        assertThatThrownBy(() -> create(" ")).isInstanceOf(HttpClientErrorException.BadRequest.class);
        assertThatThrownBy(() -> get("/orders/1")).isInstanceOf(HttpClientErrorException.NotFound.class);
        assertThatThrownBy(() -> get("/orders?from=1999-01-01T00:00:00Z&to=2021-01-01T00:00:00Z"))
                .isInstanceOf(HttpClientErrorException.BadRequest.class);
    }

    private ResponseEntity<JsonNode> create(String item) {
        return http.post().uri("/orders").body(Map.of("item", item)).retrieve().toEntity(JsonNode.class);
    }

    private JsonNode get(String path) {
        return http.get().uri(path).retrieve().body(JsonNode.class);
    }
}
