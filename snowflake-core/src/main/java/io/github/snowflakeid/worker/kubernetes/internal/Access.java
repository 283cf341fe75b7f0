package io.github.snowflakeid.worker.kubernetes.internal;

import io.github.snowflakeid.internal.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the Leases are, and the files that let us reach them. */
public record Access(String apiServer, String namespace, Path tokenFile, Path caFile) {

    private static final String LOOPBACK =
            "(?i)localhost|127(\\.(0|[1-9][0-9]?|1[0-9]{2}|2[0-4][0-9]|25[0-5])){3}|\\[::1]";

    public Access {
        check(apiServer);
        if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new SettingException(
                    "kubernetes.namespace",
                    namespace,
                    "not the name of a Kubernetes namespace.",
                    "Use up to 63 lower-case letters, digits and hyphens, or remove the key to use the pod's.");
        }
        apiServer = apiServer.replaceFirst("/+$", "");
    }

    public boolean usesTls() {
        return apiServer.startsWith("https:");
    }

    private static void check(String apiServer) {
        // The value stays out of this message, since it may hold a password.
        SettingException malformed = new SettingException(
                "snowflake.kubernetes.api-server is not a URL of the form https://host:port.",
                "Give one with no user, password or query, or remove the key to use the pod's.");
        URI url;
        try {
            url = new URI(apiServer);
        } catch (URISyntaxException e) {
            throw malformed;
        }
        if (!apiServer.matches("https?://[^@?#]+") || url.getHost() == null || url.getPort() > 65_535) {
            throw malformed;
        }
        if (url.getScheme().equals("http") && !url.getHost().matches(LOOPBACK)) {
            throw new SettingException(
                    "kubernetes.api-server",
                    apiServer,
                    "the token would cross the network unencrypted.",
                    "Use https. Plain http is accepted only for localhost, 127.0.0.1 and [::1].");
        }
    }
}
