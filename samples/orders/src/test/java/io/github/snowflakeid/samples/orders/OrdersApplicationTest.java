package io.github.snowflakeid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.PublicIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.http.ResponseEntity;
import org.springframework.util.FileSystemUtils;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = "snowflake.public-id.keys=" + OrdersApplicationTest.KEY)
class OrdersApplicationTest {

    static final String KEY = "slisu0/UPRjSaqzULc5WVsCMozVlLWvLgTfd5TK+4Qo=";
    private static final Path CLIENT = Path.of("target/client");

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
    void aDraftGetsItsTenantsNextNumberWhenItIsIssued() {
        JsonNode abandoned = draft("acme");
        JsonNode first = draft("acme");

        assertThat(abandoned.get("number").isNull()).isTrue();
        assertThat(issue(first)).matches("INV-[0-9]{4}-000001").isEqualTo(issue(first));
        assertThat(issue(draft("globex"))).endsWith("-000001");
        assertThat(issue(draft("acme"))).endsWith("-000002");
        assertThat(get("/actuator/metrics/snowflake.series.issued?tag=series:invoice")
                        .at("/measurements/0/value")
                        .asInt())
                .isEqualTo(3);
        assertThat(get("/actuator/snowflake").at("/series/invoice/zone").asString())
                .isEqualTo("Europe/Paris");
    }

    @Test
    @Tag("full")
    void aGeneratedTypeScriptClientKeepsEveryDigit(@Autowired Purchases purchases) throws Exception {
        FileSystemUtils.copyRecursively(Path.of("client"), CLIENT);
        Files.writeString(CLIENT.resolve("openapi.json"), get("/v3/api-docs").toString());
        run("npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund");
        run("npm", "run", "build");

        JsonNode fetched = new JsonMapper().readTree(run("node", "--no-warnings", "client.js", url));

        long stored = purchases.findAll().stream()
                .filter(purchase -> purchase.item.equals("coffee"))
                .findFirst()
                .orElseThrow()
                .id;
        assertThat(stored).isGreaterThan(1L << 53);
        assertThat(fetched.at("/order/id").stringValue()).isEqualTo(Long.toString(stored));
        assertThat(fetched.at("/receipt/id").stringValue())
                .isEqualTo(PublicIds.of(List.of(KEY)).encode("ord", stored));
    }

    @Test
    void aReceiptIsFoundAtItsLocationAndNotByTheRawId() {
        var created = create("jam");
        String id = created.getBody().get("id").asString();
        String location = created.getHeaders().getLocation().toString();

        assertThat(location).doesNotContain(id);
        assertThat(get(location).get("item").asString()).isEqualTo("jam");

        assertThatThrownBy(() -> get("/receipts/" + id)).isInstanceOf(HttpClientErrorException.BadRequest.class);
    }

    @Test
    void badRequestsAreRefused() {
        assertThatThrownBy(() -> create(" ")).isInstanceOf(HttpClientErrorException.BadRequest.class);
        assertThatThrownBy(() -> draft(" ")).isInstanceOf(HttpClientErrorException.BadRequest.class);
        assertThatThrownBy(() -> get("/orders/1")).isInstanceOf(HttpClientErrorException.NotFound.class);
    }

    @Test
    void aDateBeforeTheLayoutIsNoError() {
        assertThat(get("/orders?from=1999-01-01T00:00:00Z&to=2021-01-01T00:00:00Z"))
                .isEmpty();
    }

    private static String run(String... command) throws Exception {
        Path output = CLIENT.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(CLIENT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Process process;
        try {
            process = builder.start();
        } catch (IOException missing) {
            assertThat("true".equals(System.getenv("CI")))
                    .as("%s is missing", command[0])
                    .isFalse();
            System.err.println(
                    "!!! TEST SKIPPED: " + command[0] + " is missing. Run scripts/test-all, which installs it.");
            process = Assumptions.abort();
        }
        boolean ended = process.waitFor(3, TimeUnit.MINUTES);
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();

        String printed = Files.readString(output);
        assertThat(ended && process.exitValue() == 0)
                .as("%s printed: %s", List.of(command), printed)
                .isTrue();
        return printed;
    }

    private ResponseEntity<JsonNode> create(String item) {
        return http.post().uri("/orders").body(Map.of("item", item)).retrieve().toEntity(JsonNode.class);
    }

    private JsonNode draft(String tenant) {
        return http.post()
                .uri("/orders/{id}/invoices", create("tea").getBody().get("id").asString())
                .body(Map.of("tenant", tenant))
                .retrieve()
                .body(JsonNode.class);
    }

    private String issue(JsonNode draft) {
        assertThat(draft.get("id").asString()).matches("inv_\\w{22}");
        return http.post()
                .uri("/invoices/{id}/issue", draft.get("id").asString())
                .retrieve()
                .body(JsonNode.class)
                .get("number")
                .asString();
    }

    private JsonNode get(String path) {
        return http.get().uri(path).retrieve().body(JsonNode.class);
    }
}
