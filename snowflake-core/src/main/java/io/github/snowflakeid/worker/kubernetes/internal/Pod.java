package io.github.snowflakeid.worker.kubernetes.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Kubernetes gives a pod: environment variables, and the folder of its service account. */
public final class Pod {

    private final Map<String, String> variables;
    private final Path folder;

    public Pod(Map<String, String> variables, Path folder) {
        this.variables = variables;
        this.folder = folder;
    }

    public static Pod current() {
        return new Pod(System.getenv(), Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    /** Fills in each setting that is null. */
    public ClusterAccess complete(
            @Nullable String apiServer, @Nullable String namespace, @Nullable Path tokenFile, @Nullable Path caFile) {
        ClusterAccess access = new ClusterAccess(
                apiServer != null ? apiServer : apiServer(),
                namespace != null ? namespace : namespace(),
                tokenFile != null ? tokenFile : existing(folder.resolve("token")),
                caFile != null ? caFile : folder.resolve("ca.crt"));
        if (caFile == null && access.usesTls()) {
            existing(access.caFile());
        }
        return access;
    }

    private String apiServer() {
        String host = variables.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        if (host.isBlank()) {
            throw missing("KUBERNETES_SERVICE_HOST is not set");
        }
        return "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + variables.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
    }

    private String namespace() {
        Path file = folder.resolve("namespace");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw missing(Messages.quote(file) + " cannot be read").because(e);
        }
    }

    private static Path existing(Path file) {
        if (!Files.exists(file)) {
            throw missing(Messages.quote(file) + " is missing");
        }
        return file;
    }

    private static SettingException missing(String what) {
        return new SettingException(
                "The kubernetes strategy takes its defaults from the pod, but " + what + ".",
                "In a pod, set automountServiceAccountToken to true. Elsewhere, set snowflake.kubernetes.api-server,"
                        + " snowflake.kubernetes.namespace, snowflake.kubernetes.token-file and"
                        + " snowflake.kubernetes.ca-file, or choose another snowflake.strategy.");
    }
}
