package io.github.snowflakeid.worker.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that a real API server does not give on demand, from a scripted one. */
@Timeout(20)
class KubernetesTroublesTest {

    private record Request(String method, String query, String authorization, long nanos) {}

    private final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private MarkStore store;
    private Path token;

    /** On a busy machine, a JVM's first call can spend its whole time limit on loading classes. */
    @BeforeAll
    static void loadClasses(@TempDir Path folder) throws IOException {
        KubernetesTroublesTest rehearsal = new KubernetesTroublesTest();
        rehearsal.start(folder);
        try {
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
                rehearsal.script.add(answer(201, lease("k", "v")));
                return rehearsal.store.compareAndSet("n", "k", null, "v");
            });
        } finally {
            rehearsal.stop();
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        token = Files.writeString(folder.resolve("token"), "old\n");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getQuery(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    System.nanoTime()));
            exchange.getRequestBody().readAllBytes();
            script.remove().handle(exchange);
        });
        server.start();
        store = new KubernetesStoreBuilder(new Pod(Map.of(), folder))
                .apiServer("http://127.0.0.1:" + server.getAddress().getPort())
                .namespace("shop")
                .build();
    }

    @AfterEach
    void stop() {
        server.stop(0);
        store.close();
    }

    @Test
    void aTokenThatRotatesDuringACallIsReadAgain() {
        script.add(exchange -> {
            Files.writeString(token, "new");
            answer(401, "{}").handle(exchange);
        });
        script.add(answer(200, lease("k", "v")));

        assertThat(store.read("n", "k")).isEqualTo("v");
        assertThat(requests).map(Request::authorization).containsExactly("Bearer old", "Bearer new");
    }

    @Test
    void aTokenThatCannotBeAHeaderIsNotShown() throws IOException {
        Files.writeString(token, "very\nsecret");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> store.read("n", "k"))
                .withMessageContaining("snowflake.kubernetes.token-file")
                .withMessageNotContaining("secret");
    }

    @Test
    void aThrottledWriteWaitsAsLongAsItIsTold() {

        script.addAll(List.of(answer(429, "Too many requests", "Retry-After", "1"), answer(201, lease("k", "v"))));

        assertThat(store.compareAndSet("n", "k", null, "v")).isTrue();
        assertThat(requests.get(1).nanos() - requests.get(0).nanos()).isGreaterThanOrEqualTo(1_000_000_000);
    }

    @Test
    void aWaitBeyondTheLimitIsNotBegun() {
        script.add(answer(429, "", "Retry-After", "3600"));

        assertThatThrownBy(() -> store.read("n", "k"))
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContaining("throttling");
        assertThat(requests).hasSize(1);
    }

    @Test
    void aListWhoseContinueTokenExpiredStartsAgain() {
        script.addAll(List.of(page("gone", "a+b"), answer(410, "{}"), page("one", "c"), page("two", "")));

        assertThat(store.readAll("n")).containsOnlyKeys("one", "two");
        String first = "limit=2500&labelSelector=" + LeaseEntry.selector("n");
        assertThat(requests)
                .map(Request::query)
                .containsExactly(first, first + "&continue=a+b", first, first + "&continue=c");
    }

    @Test
    void aConflictThatLeftTheValueAloneIsNotALostRace() {
        HttpHandler unchanged = answer(200, lease("k", "a"));
        script.addAll(List.of(unchanged, answer(409, "{}"), unchanged, answer(200, lease("k", "b"))));

        assertThat(store.compareAndSet("n", "k", "a", "b")).isTrue();
        assertThat(requests).map(Request::method).containsExactly("GET", "PUT", "GET", "PUT");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 201, 307, 404, 500, 504})
    void aStrangersAnswerIsNeitherAnAbsenceNorAnAcknowledgement(int status) {
        HttpHandler page = answer(status, "<html>a: b: c</html>", "Location", "/elsewhere");
        script.addAll(List.of(page, page, page));

        assertThatThrownBy(() -> store.read("n", "k")).hasMessageContaining("answered " + status);
        assertThatThrownBy(() -> store.readAll("n")).hasMessageContaining("answered " + status);
        assertThatThrownBy(() -> store.compareAndSet("n", "k", null, "v")).hasMessageContaining("answered " + status);
    }

    @ParameterizedTest
    @CsvSource({
        "404, not found, Create that namespace",
        "403, exceeded quota, ResourceQuota",
        "403, it is being terminated, being deleted",
        "403, admission webhook x denied the request, admission webhook or policy"
    })
    void aRefusedWriteNamesItsOwnFix(int status, String message, String fix) {
        script.add(answer(status, "{'kind':'Status','message':'" + message + "','details':{'kind':'namespaces'}}"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> store.compareAndSet("n", "k", null, "v"))
                .withMessageContaining(fix);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatFallsSilentIsLeft(boolean afterTheHeaders) {
        script.add(exchange -> {
            if (afterTheHeaders) {
                exchange.sendResponseHeaders(200, 100);
                exchange.getResponseBody().write('{');
                exchange.getResponseBody().flush();
            }
        });
        script.add(answer(200, lease("k", "v")));

        assertThatThrownBy(() -> store.read("n", "k"))
                .isInstanceOf(WorkerUnavailableException.class)
                .hasMessageContaining("did not answer");
        assertThat(store.read("n", "k")).isEqualTo("v");
    }

    private static HttpHandler page(String key, String next) {
        return answer(
                200, "{'kind':'LeaseList','metadata':{'continue':'" + next + "'},'items':[" + lease(key, "v") + "]}");
    }

    private static String lease(String key, String value) {
        return "{'kind':'Lease','metadata':{'name':'" + new LeaseEntry("n", key).name() + "','annotations':{"
                + "'snowflakeid.github.io/namespace':'n','snowflakeid.github.io/key':'" + key + "',"
                + "'snowflakeid.github.io/value':'" + value + "'}}}";
    }

    private static HttpHandler answer(int status, String body, String... header) {
        return exchange -> {
            if (header.length > 0) {
                exchange.getResponseHeaders().add(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
            exchange.close();
        };
    }
}
