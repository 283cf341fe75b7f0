package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.run.OwnClient;
import io.github.snowflakeid.worker.kubernetes.internal.ClusterAccess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Requests for the Leases of one Kubernetes namespace. It repeats only those that the server refused to carry out. */
final class LeaseApi {

    private static final Duration LIMIT = Duration.ofSeconds(3);

    private final ClusterAccess access;
    private final KubernetesFailures failures;
    private final OwnClient<ClosableHttpClient> client;

    LeaseApi(ClusterAccess access, KubernetesFailures failures) {
        this.access = access;
        this.failures = failures;
        // With HTTP/2, every request after a time-out would use the same dead connection.
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(LIMIT);
        if (access.usesTls()) {
            builder.sslContext(access.sslContext());
        }
        client = OwnClient.of(() -> new ClosableHttpClient(builder.build()), ClosableHttpClient::close);
    }

    /** The {@link System#nanoTime} at which a call that begins now must end. */
    static long deadline() {
        return System.nanoTime() + LIMIT.toNanos();
    }

    Reply send(String method, String path, @Nullable ApiObject body, long deadline) {
        try {
            boolean tokenRefused = false;
            while (true) {
                Reply reply = exchange(method, path, body, deadline);
                if (reply.status() == 401 && !tokenRefused) {
                    tokenRefused = true;
                } else if (reply.status() == 429 && pauseNanos(reply) < deadline - System.nanoTime()) {
                    TimeUnit.NANOSECONDS.sleep(pauseNanos(reply));
                } else {
                    return reply;
                }
            }
        } catch (IOException e) {
            throw failures.of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WorkerUnavailableException("A request to Kubernetes was interrupted.", "Try again.", e);
        }
    }

    private Reply exchange(String method, String path, @Nullable ApiObject body, long deadline)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(access.apiServer()
                        + "/apis/coordination.k8s.io/v1/namespaces/" + access.namespace() + "/leases" + path))
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body.toJson()))
                .header("Authorization", "Bearer " + access.token())
                .header("Accept", "application/json")
                .header("Accept-Encoding", "gzip")
                .header("Content-Type", "application/json")
                .header("User-Agent", "snowflake-ids")
                .timeout(Duration.ofNanos(Math.max(1, deadline - System.nanoTime())))
                .build();
        HttpResponse<byte[]> response = client.get().send(request, info -> new TimedBody(deadline - System.nanoTime()));
        return new Reply(response.statusCode(), response.headers(), ApiObject.parse(textOf(response)));
    }

    /** The server compresses only a long reply, such as the list of a pool, which then costs far fewer TLS buffers. */
    private static String textOf(HttpResponse<byte[]> response) throws IOException {
        InputStream body = new ByteArrayInputStream(response.body());
        boolean compressed = response.headers().allValues("Content-Encoding").contains("gzip");
        try (InputStream plain = compressed ? new GZIPInputStream(body) : body) {
            return new String(plain.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static long pauseNanos(Reply reply) {
        String seconds = reply.headers().firstValue("Retry-After").orElse("");
        return TimeUnit.SECONDS.toNanos(seconds.matches("[1-9][0-9]{0,8}") ? Long.parseLong(seconds) : 1);
    }

    void close() {
        client.close();
    }

    /** An answer of the API server. */
    record Reply(int status, HttpHeaders headers, ApiObject body) {

        boolean is(int expectedStatus, String kind) {
            return status == expectedStatus && body.text("kind").equals(kind);
        }

        /** Whether the server says that an object of this kind is missing, which any other 404 does not prove. */
        boolean lacks(String resource) {
            return is(404, "Status") && body.child("details").text("kind").equals(resource);
        }
    }
}
