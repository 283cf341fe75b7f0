package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.WebFluxSlice;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.WebFluxConfigurationSupport;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@WebFluxSlice
@ContextConfiguration(classes = PublicIdRequestContract.Orders.class)
class WebFluxIdsTest extends PublicIdRequestContract {

    private final ReactiveWebApplicationContextRunner own = new ReactiveWebApplicationContextRunner()
            .withConfiguration(Contexts.boots("WebFluxIdsAutoConfiguration"))
            .withUserConfiguration(WebFluxConfigurationSupport.class, Orders.class);

    @Override
    WebTestClient client(ApplicationContext context) {
        return WebTestClient.bindToApplicationContext(context)
                .configureClient()
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(2 << 20))
                .build();
    }

    @Test
    void worksUnderTheApplicationsOwnConfiguration() {
        own.withPropertyValues(KEYS).run(context -> assertReadsOnlyPublicIds(client(context)));
    }

    @Test
    void withNoKeyItIsTheServersError() {
        own.run(context -> assertServerErrors(client(context)));
    }

    @Test
    void aReturnedStringIdIsAString() {
        own.withUserConfiguration(Returns.class).run(context -> {
            assertThat(get(client(context), "/id", "").getResponseBody()).isEqualTo("\"" + ID + "\"");
            assertThat(get(client(context), "/stream", "").getResponseBody()).isEqualTo("[\"1\",\"2\"]");
            assertThat(get(client(context), "/gaps", "").getResponseBody()).isEqualTo("[\"1\",null]");
        });
    }

    @RestController
    static class Returns {
        @GetMapping("/id")
        @JsonStringId
        Mono<Long> id() {
            return Mono.just(ID);
        }

        @GetMapping("/stream")
        @JsonStringId
        Flux<Long> stream() {
            return Flux.just(1L, 2L);
        }

        @GetMapping("/gaps")
        @JsonStringId
        List<Long> gaps() {
            return Arrays.asList(1L, null);
        }
    }
}
