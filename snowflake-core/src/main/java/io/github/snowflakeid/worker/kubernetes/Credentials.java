package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads the token file and the file of authorities. */
final class Credentials {

    private Credentials() {}

    static String token(Path file) {
        String fix = "Name a readable file that holds only a service account's token.";
        String token;
        try {
            token = Files.readString(file).strip();
        } catch (IOException e) {
            throw new SettingException("kubernetes.token-file", file, "it cannot be read.", fix).because(e);
        }
        // The HTTP client would refuse any other text with a message that quotes it.
        if (!token.matches("[!-~]+")) {
            throw new SettingException("kubernetes.token-file", file, "it does not hold a token.", fix);
        }
        return token;
    }

    static SSLContext trusting(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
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
                            file,
                            "no certificate can be read from it (" + Messages.causes(e) + ").",
                            "Name a PEM file with the cluster's certificate authority.")
                    .because(e);
        }
    }
}
