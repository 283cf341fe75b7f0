package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.kubernetes.internal.Pod;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds a store that keeps each entry in a Kubernetes Lease. In a pod it needs no setting, only a Role that may get,
 * list, create and update Leases. It needs {@code org.yaml:snakeyaml} on the class path.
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

    /**
     * Sets the API server.
     *
     * @param url an https URL, or an http one on loopback
     * @return this builder
     */
    public KubernetesStoreBuilder apiServer(String url) {
        this.apiServer = Objects.requireNonNull(url, "url");
        return this;
    }

    /**
     * Sets where the Leases are kept. Only generators that share this keep their worker IDs apart.
     *
     * @param namespace a Kubernetes namespace, which is not the generator's namespace
     * @return this builder
     */
    public KubernetesStoreBuilder namespace(String namespace) {
        this.namespace = Objects.requireNonNull(namespace, "namespace");
        return this;
    }

    /**
     * Sets the bearer token.
     *
     * @param file a file that holds it, which is read again for each request
     * @return this builder
     */
    public KubernetesStoreBuilder tokenFile(Path file) {
        this.tokenFile = Objects.requireNonNull(file, "file");
        return this;
    }

    /**
     * Sets the only authorities that may vouch for the API server.
     *
     * @param file their certificates, in PEM form
     * @return this builder
     */
    public KubernetesStoreBuilder caFile(Path file) {
        this.caFile = Objects.requireNonNull(file, "file");
        return this;
    }

    /**
     * Builds the store, without calling the API server. Close it after the generators that use it.
     *
     * @return the store
     * @throws IllegalArgumentException if a setting is missing or cannot work
     */
    public MarkStore build() {
        return new KubernetesStore(pod.complete(apiServer, namespace, tokenFile, caFile));
    }
}
