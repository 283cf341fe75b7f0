package io.github.snowflakeid.samples.idservice;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.StringUtils;

class IdServiceTest {

    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    Path data;

    @Test
    void numbersArePlainTextAndGoOnAfterARestart() throws Exception {
        try (ConfigurableApplicationContext service = start()) {
            HttpResponse<String> first = get(service, "segment/get/ticket");
            assertThat(first.body()).isEqualTo("1");
            assertThat(first.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
            assertThat(first.headers().firstValue("Cache-Control")).hasValue("no-store");
            assertThat(get(service, "segment/get/ticket").body()).isEqualTo("2");

            long id = Long.parseLong(get(service, "snowflake/get/anything").body());
            assertThat(id).isGreaterThan(IdLayout.TWITTER.minIdAt(Instant.now().minusSeconds(60)));
            assertThat(Long.parseLong(get(service, "snowflake/get/other").body()))
                    .isGreaterThan(id);
        }
        try (ConfigurableApplicationContext service = start()) {
            assertThat(get(service, "segment/get/ticket").body()).isEqualTo("3");
        }
    }

    @Test
    void anUnknownKeyIsNotFoundAndARefusalIsUnavailable() throws Exception {
        try (ConfigurableApplicationContext service =
                start("--snowflake.counters.full.start=" + (Long.MAX_VALUE - 3))) {
            assertThat(get(service, "segment/get/unknown").statusCode()).isEqualTo(404);

            for (int i = 0; i < 4; i++) {
                get(service, "segment/get/full");
            }
            assertThat(get(service, "segment/get/full").statusCode()).isEqualTo(503);
            assertThat(get(service, "segment/get/ticket").statusCode()).isEqualTo(200);
        }
    }

    private ConfigurableApplicationContext start(String... settings) {
        return new SpringApplicationBuilder(IdServiceApplication.class)
                .properties("server.port=0")
                .run(StringUtils.addStringToArray(settings, "--DATA_DIR=" + data));
    }

    private HttpResponse<String> get(ConfigurableApplicationContext service, String path) throws Exception {
        String port = service.getEnvironment().getRequiredProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/api/" + path))
                .timeout(Duration.ofSeconds(30))
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
