package io.github.snowflakeid.json;

import static io.github.snowflakeid.json.PublicIdRequestContract.ID;
import static io.github.snowflakeid.json.PublicIdRequestContract.KEYS;
import static io.github.snowflakeid.json.PublicIdRequestContract.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.json.PublicIdRequestContract.LineId;
import io.github.snowflakeid.json.PublicIdRequestContract.OrderId;
import io.github.snowflakeid.testing.Contexts;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.Advised;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.http.HttpStatus;
import org.springframework.mock.http.client.MockClientHttpRequest;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** What an HTTP interface client sends. Each reply is the address that was asked for. */
class ClientIdsTest {
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(Contexts.boots("ClientIdsAutoConfiguration"))
            .withPropertyValues(KEYS);

    interface Orders {
        @Cacheable("orders")
        @GetExchange("/orders/{id}")
        String cached(@PathVariable("id") @PublicId("ord") long id);

        @GetExchange("/orders/{id}")
        String typed(@PathVariable("id") OrderId id, @RequestParam("line") List<LineId> lines);
    }

    interface Plain {
        @GetExchange("/pages/{number}")
        String page(@PathVariable("number") long number);
    }

    @EnableCaching
    static class Caching {}

    @Test
    void aClientBehindACacheSendsTheTextOfEachId() {
        runner.withUserConfiguration(Caching.class)
                .withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
                .withBean(Orders.class, () -> client(Orders.class))
                .run(context -> {
                    Orders orders = context.getBean(Orders.class);
                    assertThat(orders.cached(ID)).isEqualTo("/orders/" + TEXT).isSameAs(orders.cached(ID));
                    assertThat(orders.typed(new OrderId(ID), List.of(new LineId(7), new LineId(8))))
                            .isEqualTo("/orders/" + TEXT + "?line=7&line=8");
                });
    }

    @Test
    void aClientThatDeclaresNoIdGetsNoAdvice() {
        runner.withBean(Plain.class, () -> client(Plain.class))
                .run(context -> assertThat(((Advised) context.getBean(Plain.class)).getAdvisors())
                        .hasSameSizeAs(((Advised) client(Plain.class)).getAdvisors()));
    }

    private static <T> T client(Class<T> type) {
        RestClient echo = RestClient.builder()
                .requestFactory((uri, method) -> {
                    MockClientHttpRequest request = new MockClientHttpRequest(method, uri);
                    request.setResponse(
                            new MockClientHttpResponse(uri.toString().getBytes(StandardCharsets.UTF_8), HttpStatus.OK));
                    return request;
                })
                .build();
        return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(echo))
                .build()
                .createClient(type);
    }
}
