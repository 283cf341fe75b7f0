package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.kubernetes.LeaseApi.Reply;
import io.github.snowflakeid.worker.kubernetes.internal.ClusterAccess;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Entries as Leases. No read names a resourceVersion, since the server could then answer from a stale cache. */
final class KubernetesStore implements MarkStore {

    /** A Lease takes about 1 kB, so the default pool is one page. */
    private static final int PAGE = 2_500;

    private static final Duration LIST_LIMIT = Duration.ofSeconds(30);
    private static final int ATTEMPTS = 3;

    private final ClusterAccess access;
    private final KubernetesFailures failures;
    private final LeaseApi api;

    KubernetesStore(ClusterAccess access) {
        this.access = access;
        failures = new KubernetesFailures(access);
        api = new LeaseApi(access, failures);
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        String query = "?limit=" + PAGE + "&labelSelector=" + encode(LeaseEntry.selector(namespace));
        Map<String, String> entries = new HashMap<>();
        UnaryOperator<String> names = LeaseEntry.names(namespace);
        String next = "";
        int attempt = 1;
        for (long start = System.nanoTime(); System.nanoTime() - start < LIST_LIMIT.toNanos(); ) {
            Reply page = api.send(
                    "GET", next.isEmpty() ? query : query + "&continue=" + encode(next), null, LeaseApi.deadline());
            if (page.status() == 410 && attempt++ < ATTEMPTS) {
                // The snapshot that the earlier pages came from is gone.
                entries.clear();
                next = "";
                continue;
            }
            if (!page.is(200, "LeaseList")) {
                throw failures.of(page);
            }
            for (ApiObject lease : page.body().children("items")) {
                LeaseEntry entry = LeaseEntry.of(lease);
                if (entry.namespace().equals(namespace)
                        && names.apply(entry.key())
                                .equals(lease.child("metadata").text("name"))) {
                    entries.put(entry.key(), LeaseEntry.valueOf(lease));
                }
            }
            next = page.body().child("metadata").text("continue");
            if (next.isEmpty()) {
                return entries;
            }
        }
        throw new WorkerUnavailableException(
                "Listing " + description() + " took over " + LIST_LIMIT.toSeconds() + " s.",
                "Check the health of the control plane.",
                null);
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        ApiObject lease = find(new LeaseEntry(namespace, key), LeaseApi.deadline());
        return lease == null ? null : LeaseEntry.valueOf(lease);
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        LeaseEntry entry = new LeaseEntry(namespace, key);
        long deadline = LeaseApi.deadline();
        if (expected == null) {
            Reply reply = api.send("POST", "", entry.writtenInto(LeaseEntry.NEW_LEASE, value), deadline);
            return wasWritten(reply, 201);
        }
        // A conflict may come from a change that left the value alone, such as a new label.
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            ApiObject lease = find(entry, deadline);
            if (lease == null || !LeaseEntry.valueOf(lease).equals(expected)) {
                return false;
            }
            if (wasWritten(api.send("PUT", "/" + entry.name(), entry.writtenInto(lease, value), deadline), 200)) {
                return true;
            }
        }
        throw new WorkerUnavailableException(
                "Something else keeps changing " + entry.name() + " among " + description() + ".",
                "Keep other controllers away from these Leases.",
                null);
    }

    /** Any answer carries the time, rounded down to a second, and the cheapest is for a Lease that does not exist. */
    @Override
    public Optional<Instant> time() {
        Reply reply = api.send("GET", "/snowflake-time", null, LeaseApi.deadline());
        if (!reply.lacks("leases") && !reply.is(200, "Lease")) {
            throw failures.of(reply);
        }
        return reply.headers()
                .firstValue("Date")
                .map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from));
    }

    @Override
    public String description() {
        return "the Leases of Kubernetes namespace " + access.namespace() + " at " + access.apiServer();
    }

    @Override
    public void close() {
        api.close();
    }

    private @Nullable ApiObject find(LeaseEntry entry, long deadline) {
        Reply reply = api.send("GET", "/" + entry.name(), null, deadline);
        if (reply.lacks("leases")) {
            return null;
        }
        if (!reply.is(200, "Lease")) {
            throw failures.of(reply);
        }
        if (!LeaseEntry.of(reply.body()).equals(entry)) {
            throw new SettingException(
                    "The annotations of " + entry.name() + " among " + description() + " are not the starter's.",
                    "Restore them, or delete that Lease.");
        }
        return reply.body();
    }

    private boolean wasWritten(Reply reply, int success) {
        if (reply.status() != 409 && !reply.is(success, "Lease")) {
            throw failures.of(reply);
        }
        return reply.status() == success;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
