package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.NumberSerializer;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.testing.Contexts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.http.ResponseEntity;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

class OpenApiTest {

    private static final String DECIMAL = "^-?[0-9]+$";
    private static final String PUBLIC = "^ord_[0-9A-Za-z]{22}$";

    @SuppressWarnings("ArrayRecordComponent")
    record Order(
            long id,
            @JsonProperty("buyer") Long customerId,
            @JsonProperty("totalId") long total,
            @Schema(name = "shop") long shopId,
            List<Long> lineIds,
            long[] tagIds,
            Optional<Long> couponId,
            List<List<Long>> groupIds,
            @JsonSerialize long plainId,
            OrderKey wrapped,
            List<OrderKey> allWrapped,
            @Schema(description = "The first.") OrderId typed,
            OrderId second,
            List<OrderId> allTyped,
            Map<String, UserId> users,
            @SnowflakeId long key,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) long legacyId,
            @JsonSerialize(using = NumberSerializer.class) long ownId,
            int smallId,
            long amount,
            List<Long> amounts,
            Map<String, Long> countsById,

            @JsonStringId @Schema(description = "The parent.", example = "42")
            long parent,

            @JsonStringId Set<Long> related,
            @JsonStringId Optional<Long> maybe,
            @JsonStringId Map<String, Long> byName,
            @PublicId("ord") long publicId,
            @PublicId("ord") List<Long> links,
            @JsonUnwrapped Audit audit,
            List<Order> children,
            Box<Long> box,
            Payment payment) {}

    record OrderKey(@JsonValue @PublicId("ord") long value) {}

    @PublicId("ord")
    record OrderId(long value) {}

    @JsonStringId
    record UserId(Long value) {}

    record Audit(long authorId) {}

    record Box<T>(T id, T size) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(Card.class))
    static class Payment {
        public long id;
    }

    static class Card extends Payment {
        public long cardId;
    }

    record Filter(long sellerId, @PublicId("ord") long before, OrderId until, long limit) {}

    @RestController
    static class Orders {

        @GetMapping("/orders/{id}")
        Mono<ResponseEntity<Order>> find(
                @PathVariable("id") long id,
                @RequestParam("lineIds") List<Long> lineIds,
                @RequestParam("amount") long amount,
                @RequestParam("after") @PublicId("ord") long after,
                @RequestParam("among") @PublicId("ord") long[] among,
                @RequestParam("from") @JsonStringId Optional<Long> from,
                @RequestParam("user") UserId user,
                @RequestParam("typed") List<OrderId> typed,
                @ParameterObject Filter filter) {
            return Mono.empty();
        }

        @GetMapping("/next")
        @JsonStringId
        long next() {
            return 1;
        }

        @GetMapping("/links")
        @PublicId("ord")
        Mono<List<Long>> links() {
            return Mono.empty();
        }

        @GetMapping("/typed")
        Mono<OrderId> typed() {
            return Mono.empty();
        }

        @GetMapping("/count")
        long count() {
            return 1;
        }
    }

    @ParameterizedTest
    @CsvSource({"3_0, true", "3_1, true", "3_0, false", "3_1, false"})
    void whatTravelsAsAStringIsDescribedAsOne(String version, boolean switchedOn, @TempDir Path directory) {
        JsonNode document = document(version, switchedOn, directory);
        JsonNode schemas = document.at("/components/schemas");
        JsonNode order = schemas.at("/Order/properties");
        assertThat(document.get("openapi").asText()).startsWith(version.replace('_', '.'));

        List<JsonNode> covered = new ArrayList<>(at(
                order,
                "id",
                "buyer",
                "shop",
                "lineIds/items",
                "tagIds/items",
                "key",
                "authorId",
                "couponId",
                "groupIds/items/items",
                "plainId"));
        covered.addAll(at(schemas, "BoxLong/properties/id", "Payment/properties/id"));
        covered.add(schemas.get("Card").findPath("cardId"));
        covered.addAll(List.of(parameter(document, "id"), parameter(document, "sellerId")));
        covered.add(parameter(document, "lineIds").path("items"));
        assertThat(covered).allSatisfy(switchedOn ? schema -> assertText(schema, DECIMAL) : OpenApiTest::assertNumber);

        assertThat(at(order, "parent", "related/items", "maybe", "byName/additionalProperties"))
                .allSatisfy(schema -> assertText(schema, DECIMAL));
        assertText(parameter(document, "from"), DECIMAL);
        assertText(response(document, "/next"), DECIMAL);
        assertThat(order.at("/parent/description").asText()).isEqualTo("The parent.");
        assertThat(order.at("/parent/example").textValue()).isEqualTo("42");

        assertThat(at(order, "publicId", "links/items", "wrapped", "allWrapped/items"))
                .allSatisfy(schema -> assertText(schema, PUBLIC));
        assertThat(at(order, "typed", "second", "allTyped/items")).allSatisfy(schema -> assertText(schema, PUBLIC));
        assertThat(order.at("/typed/description").asText()).isEqualTo("The first.");
        assertThat(order.get("second").has("description")).isFalse();
        assertText(order.at("/users/additionalProperties"), DECIMAL);
        assertText(parameter(document, "user"), DECIMAL);
        assertText(parameter(document, "until"), PUBLIC);
        assertText(parameter(document, "typed").path("items"), PUBLIC);
        assertText(response(document, "/typed"), PUBLIC);
        assertThat(schemas.has("OrderId")).isFalse();
        assertText(parameter(document, "after"), PUBLIC);
        assertText(parameter(document, "before"), PUBLIC);
        assertText(parameter(document, "among").path("items"), PUBLIC);
        assertText(response(document, "/links").path("items"), PUBLIC);

        assertThat(at(order, "totalId", "legacyId", "ownId", "smallId", "amount", "amounts/items"))
                .allSatisfy(OpenApiTest::assertNumber);
        assertNumber(order.at("/countsById/additionalProperties"));
        assertNumber(schemas.at("/BoxLong/properties/size"));
        assertNumber(parameter(document, "amount"));
        assertNumber(parameter(document, "limit"));
        assertNumber(response(document, "/count"));
    }

    private static void assertText(JsonNode schema, String pattern) {
        assertThat(schema.path("type").asText()).as("%s", schema).isEqualTo("string");
        assertThat(schema.path("pattern").asText()).isEqualTo(pattern);
        assertThat(schema.path("example").textValue()).matches(pattern);
        assertThat(schema.has("format")).as("a format in %s", schema).isFalse();
    }

    private static void assertNumber(JsonNode schema) {
        assertThat(schema.path("type").asText()).as("%s", schema).isEqualTo("integer");
    }

    private static List<JsonNode> at(JsonNode parent, String... paths) {
        return List.of(paths).stream()
                .map(path -> parent.requiredAt("/" + path))
                .toList();
    }

    private static JsonNode parameter(JsonNode document, String name) {
        return document.at("/paths/~1orders~1{id}/get/parameters").findParents("in").stream()
                .filter(parameter -> parameter.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .get("schema");
    }

    private static JsonNode response(JsonNode document, String path) {
        return document.get("paths").get(path).at("/get/responses/200").findPath("schema");
    }

    /** The application has no key for public IDs. */
    private static JsonNode document(String version, boolean switchedOn, Path directory) {
        AtomicReference<JsonNode> document = new AtomicReference<>();
        new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SnowflakeAutoConfiguration.class))
                .withConfiguration(Contexts.boots(
                        "WebFluxAutoConfiguration",
                        "SpringDocConfiguration",
                        "SpringDocConfigProperties",
                        "SpringDocWebFluxConfiguration"))
                .withBean(Orders.class)
                .withPropertyValues(
                        "snowflake.state-directory=" + directory,
                        "snowflake.json.string-ids=" + switchedOn,
                        "springdoc.api-docs.version=openapi_" + version)
                .run(context -> document.set(new ObjectMapper()
                        .readTree(WebTestClient.bindToApplicationContext(context)
                                .configureClient()
                                .responseTimeout(Duration.ofSeconds(60))
                                .build()
                                .get()
                                .uri("/v3/api-docs")
                                .exchange()
                                .expectStatus()
                                .isOk()
                                .expectBody()
                                .returnResult()
                                .getResponseBody())));
        return document.get();
    }
}
