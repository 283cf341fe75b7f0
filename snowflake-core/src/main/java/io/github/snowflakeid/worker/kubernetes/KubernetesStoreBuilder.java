package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds a store that keeps each entry in a Kubernetes Lease. In a pod it needs no setting, only a Role that may get,
 * list, create and update Leases.
 */
public final class KubernetesStoreBuilder {

    private final Pod pod;
    private @Nullable String apiServer;
    private @Nullable String namespace;
    private @Nullable Path tokenFile;
    private @Nullable Path caFile;

    /** Starts from the settings of the pod that this process runs in. */
    public KubernetesStoreBuilder() {
        this(Pod.current());
    }

    KubernetesStoreBuilder(Pod pod) {
        this.pod = pod;
    }

    /** Sets the API server: an https URL, or an http one on loopback. */
    public KubernetesStoreBuilder apiServer(String url) {
        this.apiServer = Objects.requireNonNull(url, "url");
        return this;
    }

    /**
     * Sets the Kubernetes namespace of the Leases, which is not the generator's namespace. Only generators that share
     * it keep their worker IDs apart.
     */
    public KubernetesStoreBuilder namespace(String namespace) {
        this.namespace = Objects.requireNonNull(namespace, "namespace");
        return this;
    }

    /** Sets the file with the bearer token, which is read again for each request. */
    public KubernetesStoreBuilder tokenFile(Path file) {
        this.tokenFile = Objects.requireNonNull(file, "file");
        return this;
    }

    /** Sets the PEM file with the only authorities that may vouch for the API server. */
    public KubernetesStoreBuilder caFile(Path file) {
        this.caFile = Objects.requireNonNull(file, "file");
        return this;
    }

    /**
     * Builds the store, without calling the API server. Close it after the generators that use it.
     *
     * @throws IllegalArgumentException if a setting is missing or cannot work
     */
    public MarkStore build() {
        return new KubernetesStore(pod.complete(apiServer, namespace, tokenFile, caFile));
    }
}
