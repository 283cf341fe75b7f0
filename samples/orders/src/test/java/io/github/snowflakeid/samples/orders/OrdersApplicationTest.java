package io.github.snowflakeid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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

    private RestClient http;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        http = RestClient.create("http://127.0.0.1:" + port);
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
