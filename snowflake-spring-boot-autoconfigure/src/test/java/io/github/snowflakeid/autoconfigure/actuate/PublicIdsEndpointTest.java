package io.github.snowflakeid.autoconfigure.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.WebApplications;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.test.json.JsonCompareMode;
import org.springframework.test.web.reactive.server.WebTestClient;

class PublicIdsEndpointTest {

    private static final String KEY = "AAECAwQFBgcICQoLDA0ODw==";
    private static final String GRANTED = "management.endpoint.snowflakepublicids.access=read-only";
    private static final IdLayout LAYOUT = IdLayout.TWITTER;
    private static final Instant TIME = Instant.parse("2026-05-04T03:02:01Z");
    private static final long ID = LAYOUT.minIdAt(TIME) + 1;
    private static final String TEXT = PublicIds.of(List.of(KEY)).encode("ord", ID);

    private final ReactiveWebApplicationContextRunner runner = new ReactiveWebApplicationContextRunner()
            .withInitializer(
                    context -> context.getEnvironment().setConversionService(new ApplicationConversionService()))
            .withConfiguration(WebApplications.webFlux())
            .withConfiguration(WebApplications.starter())
            .withConfiguration(Contexts.boots(
                    "EndpointAutoConfiguration", "WebEndpointAutoConfiguration", "ManagementContextAutoConfiguration"))
            .withPropertyValues(
                    "snowflake.strategy=memory",
                    "snowflake.public-id.keys=" + KEY,
                    "management.endpoints.web.exposure.include=*");

    @Test
    void exposingEverythingDoesNotOpenIt() {
        overHttp(runner, http -> {
            http.get().uri("/snowflake").exchange().expectStatus().isOk();
            get(http, TEXT).expectStatus().isNotFound();
            get(http, "ord/" + ID).expectStatus().isNotFound();
        });
    }

    @Test
    void turnsAPublicIdIntoItsKeyAndBackAndRefusesAllElse() {
        String forged = TEXT.substring(0, TEXT.length() - 1) + (TEXT.endsWith("A") ? "B" : "A");
        overHttp(runner.withPropertyValues(GRANTED), http -> {
            assertBothWays(http, ", 'timestamp': '" + TIME + "'");
            for (String bad : List.of(
                    forged,
                    TEXT.replace("ord_", "inv_"),
                    "" + ID,
                    "_",
                    "ord/-1",
                    "ord/x",
                    "Ord/1",
                    "ord/" + ID + "00")) {
                get(http, bad).expectStatus().isBadRequest();
            }
        });
    }

    @Test
    void eachNamedGeneratorThatCouldHaveMadeTheKeyGivesItsTime() {
        overHttp(
                runner.withPropertyValues(
                        GRANTED,
                        "snowflake.layout.preset=javascript",
                        "snowflake.generators.wide.layout.preset=twitter"),
                http -> assertBothWays(http, ", 'generators': {'wide': {'timestamp': '" + TIME + "'}}"));
    }

    @Test
    void needsNoGeneratorOfOurs() {
        ReactiveWebApplicationContextRunner own = runner.withPropertyValues(GRANTED, "snowflake.enabled=false")
                .withBean(IdGenerator.class, () -> () -> ID);
        own.run(context -> assertThat(context).doesNotHaveBean(SnowflakeGenerator.class));
        overHttp(own, http -> assertBothWays(http, ""));
        overHttp(
                own.withBean(IdLayout.class, () -> LAYOUT),
                http -> assertBothWays(http, ", 'timestamp': '" + TIME + "'"));
    }

    private static void assertBothWays(WebTestClient http, String time) {
        for (String path : List.of(TEXT, "ord/" + ID)) {
            get(http, path)
                    .expectStatus()
                    .isOk()
                    .expectBody()
                    .json("{'publicId': '" + TEXT + "', 'id': '" + ID + "'" + time + "}", JsonCompareMode.STRICT);
        }
    }

    private static WebTestClient.ResponseSpec get(WebTestClient http, String path) {
        return http.get().uri("/snowflakepublicids/" + path).exchange();
    }

    private static void overHttp(ReactiveWebApplicationContextRunner application, Consumer<WebTestClient> client) {
        application.run(context -> WebApplications.serve(
                context,
                address -> client.accept(WebTestClient.bindToServer()
                        .baseUrl(address + "/actuator")
                        .responseTimeout(Duration.ofSeconds(60))
                        .build())));
    }
}
