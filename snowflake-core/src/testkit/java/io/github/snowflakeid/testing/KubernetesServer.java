package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.kubernetes.KubernetesStoreBuilder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.yaml.snakeyaml.Yaml;

/** A real kube-apiserver over its own etcd. Stores reach it as the orders sample's account, under the sample's Role. */
public final class KubernetesServer implements StoreServer {

    public static final String NAMESPACE = "shop";
    public static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/" + NAMESPACE + "/leases";

    private static KubernetesServer shared;

    private final int port = Machine.freePort();
    private final String adminToken = UUID.randomUUID().toString();
    private final Path program;
    private final Etcd etcd;
    private final Path directory;
    private HttpClient admin;
    private Process process;

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String address) {
            String[] parts = address.split(",", 2);
            return builder(parts[0], Path.of(parts[1])).build();
        }
    }

    public KubernetesServer() {
        var found = Machine.findIn("kubernetes", "kube-apiserver");
        Machine.require(found.isPresent(), "kube-apiserver");

        program = found.orElseThrow();
        etcd = Etcd.start();
        directory = Machine.temporaryDirectory("kubernetes");
        try {
            setUp();
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    /** One server for all the tests that do not stop it, since a start is costly. It ends with the JVM. */
    public static synchronized KubernetesServer shared() {
        if (shared == null) {
            shared = new KubernetesServer();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    private void setUp() {
        Certificates.write(directory, "ca");
        write("tokens.csv", adminToken + ",admin,1,system:masters\n");
        write("namespace", NAMESPACE);
        var trust = PemSslStoreDetails.forCertificate(
                directory.resolve("ca.crt").toUri().toString());
        admin = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(SslBundle.of(new PemSslStoreBundle(null, trust)).createSslContext())
                .build();
        launch();
        ask("POST", "/api/v1/namespaces", "metadata: {name: " + NAMESPACE + "}");
        apply(manifest("rbac.yaml"));
        write("token", mintToken("orders"));
        awaitAccess();
    }

    /** A manifest of the orders sample. The consumer matrix runs deeper in the repository than the library does. */
    public static String manifest(String name) {
        Path file = Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .map(folder -> folder.resolve("samples/orders/kubernetes").resolve(name))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        return Machine.unchecked(() -> Files.readString(file));
    }

    /** Creates or updates each object of a manifest. The server refuses a field that it does not know. */
    public void apply(String manifest) {
        for (String text : manifest.split("(?m)^---\\R", -1)) {
            Map<String, Object> object = new Yaml().load(text);
            Object version = object.get("apiVersion");
            ask(
                    "PATCH",
                    (version.equals("v1") ? "/api/" : "/apis/") + version + "/namespaces/" + NAMESPACE + "/"
                            + object.get("kind").toString().toLowerCase(Locale.ROOT) + "s/"
                            + ((Map<?, ?>) object.get("metadata")).get("name")
                            + "?fieldManager=test&fieldValidation=Strict",
                    text);
        }
    }

    public String mintToken(String account) {
        Map<String, Object> reply = ask(
                "POST",
                "/api/v1/namespaces/" + NAMESPACE + "/serviceaccounts/" + account + "/token",
                "spec: {expirationSeconds: 86400}");
        return (String) ((Map<?, ?>) reply.get("status")).get("token");
    }

    /** An administrator's request, which must succeed. */
    public Map<String, Object> ask(String method, String path, String yaml) {
        HttpResponse<String> response = send(method, path, yaml);
        assertThat(response.statusCode()).as("%s", response.body()).isBetween(200, 299);
        return new Yaml().load(response.body());
    }

    /** How many requests for Leases the server has answered, its own few included. */
    public long leaseRequests() {
        return send("GET", "/metrics", "")
                .body()
                .lines()
                .filter(line -> line.startsWith("apiserver_request_total{") && line.contains("resource=\"leases\""))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    public HttpResponse<String> send(String method, String path, String yaml) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(port) + path))
                .method(method, HttpRequest.BodyPublishers.ofString(yaml))
                .header("Authorization", "Bearer " + adminToken)
                .header("Content-Type", method.equals("PATCH") ? "application/apply-patch+yaml" : "application/yaml")
                .timeout(Duration.ofSeconds(60))
                .build();
        return Machine.unchecked(() -> admin.send(request, HttpResponse.BodyHandlers.ofString()));
    }

    /** It holds token, ca.crt and namespace, as a pod's folder does. */
    public Path serviceAccountFolder() {
        return directory;
    }

    public KubernetesStoreBuilder builder() {
        return builder(url(port), directory);
    }

    private static KubernetesStoreBuilder builder(String url, Path folder) {
        return new KubernetesStoreBuilder()
                .apiServer(url)
                .namespace(NAMESPACE)
                .tokenFile(folder.resolve("token"))
                .caFile(folder.resolve("ca.crt"));
    }

    public String[] springProperties() {
        return new String[] {
            "snowflake.strategy=kubernetes",
            "snowflake.kubernetes.api-server=" + url(port),
            "snowflake.kubernetes.namespace=" + NAMESPACE,
            "snowflake.kubernetes.token-file=" + directory.resolve("token"),
            "snowflake.kubernetes.ca-file=" + directory.resolve("ca.crt")
        };
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String address(int throughPort) {
        return url(throughPort) + "," + directory;
    }

    @Override
    public Class<Opener> opener() {
        return Opener.class;
    }

    @Override
    public void crash() {
        Machine.kill(process);
    }

    @Override
    public void start() {
        launch();
        awaitAccess();
    }

    private void launch() {
        process = Machine.start(
                List.of(
                        program.toString(),
                        "--etcd-servers=" + etcd.endpoints(),
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--secure-port=" + port,
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.0.0.0/24",
                        "--tls-cert-file=ca.crt",
                        "--tls-private-key-file=ca.key",
                        "--token-auth-file=tokens.csv",
                        "--authorization-mode=RBAC",
                        "--service-account-issuer=" + url(port),
                        "--service-account-key-file=ca.key",
                        "--service-account-signing-key-file=ca.key"),
                directory.resolve("log"));
        await().atMost(Duration.ofSeconds(150))
                .pollInterval(Duration.ofMillis(300))
                .ignoreExceptions()
                .until(() -> !process.isAlive() || send("GET", "/readyz", "").statusCode() == 200);
        assertThat(process.isAlive())
                .as(() -> Machine.unchecked(() -> Files.readString(directory.resolve("log"))))
                .isTrue();
    }

    private void awaitAccess() {
        try (MarkStore store = store()) {
            await().atMost(Duration.ofSeconds(60))
                    .ignoreExceptions()
                    .until(() -> store.readAll("ready").isEmpty());
        }
    }

    @Override
    public void wipe() {
        assertThat(send("DELETE", LEASES, "").statusCode()).isEqualTo(200);
    }

    @Override
    public void close() {
        if (process != null) {
            Machine.kill(process);
        }
        etcd.close();
        Machine.delete(directory);
    }

    private void write(String file, String text) {
        Machine.unchecked(() -> Files.writeString(directory.resolve(file), text));
    }

    private static String url(int port) {
        return "https://127.0.0.1:" + port;
    }
}
