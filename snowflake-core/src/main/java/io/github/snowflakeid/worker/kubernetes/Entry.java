package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.internal.Hashes;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Stored format: one Lease with an empty spec for each entry. Names and labels cannot hold our texts, so they hold
 * hashes, and the texts are annotations.
 */
record Entry(String namespace, String key) {

    private static final String PREFIX = "snowflakeid.github.io/";
    private static final String LABEL = PREFIX + "namespace-hash";
    private static final String NAMESPACE = PREFIX + "namespace";
    private static final String KEY = PREFIX + "key";
    private static final String VALUE = PREFIX + "value";

    static final Document NEW_LEASE = new Document(Map.of("apiVersion", "coordination.k8s.io/v1", "kind", "Lease"));

    /** The entry that a Lease says it holds. */
    static Entry of(Document lease) {
        return new Entry(annotations(lease).text(NAMESPACE), annotations(lease).text(KEY));
    }

    static String valueOf(Document lease) {
        return annotations(lease).text(VALUE);
    }

    static String selector(String namespace) {
        return LABEL + "=" + hash(namespace);
    }

    String name() {
        return "snowflake-" + hash(namespace) + "-" + hash(key);
    }

    /**
     * Keeps the rest of the Lease, and so its resourceVersion and uid, which make an update conditional. Without the
     * uid, an update would create a Lease that was deleted.
     */
    Document writtenInto(Document lease, String value) {
        Document metadata = lease.child("metadata");
        Document labels = metadata.child("labels").with(Map.of(LABEL, hash(namespace)));
        Document annotations = annotations(lease).with(Map.of(NAMESPACE, namespace, KEY, key, VALUE, value));
        // The server takes an empty list of managed fields to mean no change.
        Document changed = metadata.with(Map.of(
                "name",
                name(),
                "labels",
                labels.fields(),
                "annotations",
                annotations.fields(),
                "managedFields",
                List.of()));
        return lease.with(Map.of("metadata", changed.fields()));
    }

    private static Document annotations(Document lease) {
        return lease.child("metadata").child("annotations");
    }

    private static String hash(String text) {
        return HexFormat.of().toHexDigits(Hashes.of(text));
    }
}
