package io.github.snowflakeid.worker.kubernetes.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Where the Leases are, and the files that let us reach them. */
public record ClusterAccess(String apiServer, String namespace, Path tokenFile, Path caFile) {

    private static final String LOOPBACK =
            "(?i)localhost|127(\\.(0|[1-9][0-9]?|1[0-9]{2}|2[0-4][0-9]|25[0-5])){3}|\\[::1]";

    public ClusterAccess {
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

    /** Reads the token anew, since Kubernetes rotates it. */
    public String token() {
        String fix = "Name a readable file that holds only a service account's token.";
        String token;
        try {
            token = Files.readString(tokenFile).strip();
        } catch (IOException e) {
            throw new SettingException("kubernetes.token-file", tokenFile, "it cannot be read.", fix).because(e);
        }
        // The HTTP client would refuse any other text with a message that quotes it.
        if (!token.matches("[!-~]+")) {
            throw new SettingException("kubernetes.token-file", tokenFile, "it does not hold a token.", fix);
        }
        return token;
    }

    /** A context that trusts only the authorities in the file. */
    public SSLContext sslContext() {
        try (InputStream in = Files.newInputStream(caFile)) {
            KeyStore authorities = KeyStore.getInstance("PKCS12");
            authorities.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                authorities.setCertificateEntry("authority" + authorities.size(), each);
            }
            if (authorities.size() == 0) {
                throw new CertificateException("It is empty");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authorities);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new SettingException(
                            "kubernetes.ca-file",
                            caFile,
                            "no certificate can be read from it (" + Messages.causes(e) + ").",
                            "Name a PEM file with the cluster's certificate authority.")
                    .because(e);
        }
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
