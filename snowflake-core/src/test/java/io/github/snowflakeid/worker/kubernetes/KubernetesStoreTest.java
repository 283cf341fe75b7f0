package io.github.snowflakeid.worker.kubernetes;

import static io.github.snowflakeid.testing.KubernetesServer.LEASES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Certificates;
import io.github.snowflakeid.testing.KubernetesServer;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class KubernetesStoreTest extends MarkStoreContract {

    private final KubernetesServer server = KubernetesServer.shared();

    @Override
    protected MarkStore newStore() {
        return server.store();
    }

    @Test
    void theStoredFormIsFixed() {
        store.compareAndSet("Pinned", "marks/7", null, "a text");

        ApiObject lease = new ApiObject(server.ask("GET", LEASES + "/snowflake-f20c879465551f0d-f334871f930f9127", ""));
        assertThat(lease.child("metadata").child("labels").fields())
                .isEqualTo(Map.of("snowflakeid.github.io/namespace-hash", "f20c879465551f0d"));
        assertThat(lease.child("metadata").child("annotations").fields())
                .isEqualTo(Map.of(
                        "snowflakeid.github.io/namespace", "Pinned",
                        "snowflakeid.github.io/key", "marks/7",
                        "snowflakeid.github.io/value", "a text"));
        assertThat(lease.child("spec").fields()).isEmpty();
    }

    @Test
    void anyAsciiTextStaysText() {
        String everyCharacter = new String(IntStream.range(0, 128).toArray(), 0, 128);
        for (String text : List.of("", " ", "010", "1e3", "null", "no", "../a?b#c", "!!binary *a", everyCharacter)) {
            String key = text.substring(0, Math.min(text.length(), 32));
            assertThat(store.compareAndSet(namespace, key, null, text)).isTrue();
            assertThat(store.compareAndSet(namespace, key, text, text + text)).isTrue();
            assertThat(store.readAll(namespace)).containsEntry(key, text + text);
        }
    }

    @Test
    void whatOthersAddToALeaseIsKept() {
        store.compareAndSet(namespace, "k", null, "a");
        server.send("PATCH", path("k") + "?fieldManager=other", """
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {annotations: {note: "\\x7f\\x85\\U0001F600"}}
                spec: {leaseDurationSeconds: 5}
                """);

        assertThat(store.compareAndSet(namespace, "k", "a", "b")).isTrue();

        ApiObject lease = ApiObject.parse(server.send("GET", path("k"), "").body());
        assertThat(lease.child("metadata").child("annotations").text("note"))
                .isEqualTo(new String(new int[] {0x7f, 0x85, 0x1f600}, 0, 3));
    }

    @Test
    void aLateUpdateDoesNotBringADeletedLeaseBack() {
        store.compareAndSet(namespace, "k", null, "a");
        ApiObject lease = new ApiObject(server.ask("GET", path("k"), ""));
        server.ask("DELETE", path("k"), "");

        String update = new LeaseEntry(namespace, "k").writtenInto(lease, "b").toJson();

        assertThat(server.send("PUT", path("k"), update).statusCode()).isEqualTo(409);
        assertThat(store.read(namespace, "k")).isNull();
    }

    @Test
    void aLeaseWhoseAnnotationsWereRemovedIsNotAbsent() {
        server.ask("POST", LEASES, "metadata: {name: " + new LeaseEntry(namespace, "k").name() + "}");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> store.read(namespace, "k"))
                .withMessageContaining("annotations");
    }

    @Test
    void aLongListIsReadInPages() {
        fill(2_510, "k", "v");

        assertThat(store.readAll(namespace)).hasSize(2_510);
    }

    @Test
    void theServerTellsItsTime() {
        Instant before = Instant.now();

        assertThat(store.time().orElseThrow()).isBetween(before.minusSeconds(1), Instant.now());
    }

    @Test
    void anUntrustedCertificateNamesTheFix(@TempDir Path folder) {
        Certificates.write(folder, "ca");
        try (MarkStore wary = server.builder().caFile(folder.resolve("ca.crt")).build()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(pool(1).strategy(wary)::build)
                    .withMessageContainingAll("not trusted", "snowflake.kubernetes.ca-file");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "soak", matches = "true")
    void theLoadOnTheServerIsMeasured() {
        String token = "token=" + "0".repeat(32);
        fill(
                1_023,
                "marks/",
                "snowflake-mark/1 until=" + (System.currentTimeMillis() + 300_000) + " " + token + " held");
        fill(1_023, "holders/", "snowflake-holder/1 " + token + " host=a pid=1");
        open(pool(1_024)).close();

        long before = server.leaseRequests();
        SnowflakeGenerator generator = open(pool(1_024));
        long claimed = server.leaseRequests();
        await().during(Duration.ofSeconds(30))
                .atMost(Duration.ofSeconds(60))
                .until(() -> generator.status().storeFailures() == 0);
        System.out.println("FIGURE Kubernetes: " + (claimed - before) + " requests for a claim among 1,023 held, then "
                + (server.leaseRequests() - claimed) + " in 30 s");
    }

    private void fill(int count, String prefix, String value) {
        Machine.together(8, thread -> {
            for (int i = thread; i < count; i += 8) {
                assertThat(store.compareAndSet(namespace, prefix + i, null, value))
                        .isTrue();
            }
            return thread;
        });
    }

    private String path(String key) {
        return LEASES + "/" + new LeaseEntry(namespace, key).name();
    }
}
