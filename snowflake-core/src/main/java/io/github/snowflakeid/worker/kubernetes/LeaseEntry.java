package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.internal.Hashes;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Stored format: one Lease with an empty spec for each entry. Names and labels cannot hold our texts, so they hold
 * hashes, and the texts are annotations.
 */
record LeaseEntry(String namespace, String key) {

    private static final String PREFIX = "snowflakeid.github.io/";
    private static final String LABEL = PREFIX + "namespace-hash";
    private static final String NAMESPACE = PREFIX + "namespace";
    private static final String KEY = PREFIX + "key";
    private static final String VALUE = PREFIX + "value";

    static final ApiObject NEW_LEASE = new ApiObject(Map.of("apiVersion", "coordination.k8s.io/v1", "kind", "Lease"));

    /** The entry that a Lease says it holds. */
    static LeaseEntry of(ApiObject lease) {
        return new LeaseEntry(
                annotations(lease).text(NAMESPACE), annotations(lease).text(KEY));
    }

    static String valueOf(ApiObject lease) {
        return annotations(lease).text(VALUE);
    }

    static String selector(String namespace) {
        return LABEL + "=" + hash(namespace);
    }

    String name() {
        return names(namespace).apply(key);
    }

    /** The name of each key's Lease in one namespace. */
    static UnaryOperator<String> names(String namespace) {
        String prefix = "snowflake-" + hash(namespace) + "-";
        return key -> prefix + hash(key);
    }

    /**
     * Keeps the rest of the Lease, and so its resourceVersion and uid, which make an update conditional. Without the
     * uid, an update would create a Lease that was deleted.
     */
    ApiObject writtenInto(ApiObject lease, String value) {
        ApiObject metadata = lease.child("metadata");
        ApiObject labels = metadata.child("labels").with(Map.of(LABEL, hash(namespace)));
        ApiObject annotations = annotations(lease).with(Map.of(NAMESPACE, namespace, KEY, key, VALUE, value));
        // One empty entry makes the server drop its record of managed fields, which is half of what a claim reads.
        ApiObject changed = metadata.with(Map.of(
                "name",
                name(),
                "labels",
                labels.fields(),
                "annotations",
                annotations.fields(),
                "managedFields",
                List.of(Map.of())));
        return lease.with(Map.of("metadata", changed.fields()));
    }

    private static ApiObject annotations(ApiObject lease) {
        return lease.child("metadata").child("annotations");
    }

    private static String hash(String text) {
        return HexFormat.of().toHexDigits(Hashes.of(text));
    }
}
