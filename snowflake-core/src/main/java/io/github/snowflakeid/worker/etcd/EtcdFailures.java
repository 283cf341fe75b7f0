package io.github.snowflakeid.worker.etcd;

import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Tells the failures that waiting cannot cure from those that it may. */
final class EtcdFailures {

    private static final Pattern UNREACHABLE =
            Pattern.compile("unavailable|deadline|timed out|leader|io exception|closed");

    private EtcdFailures() {}

    static RuntimeException explain(Throwable failure, EtcdEndpoints endpoints) {
        Throwable clash = clashIn(failure);
        if (clash != null) {
            return clash(clash).because(failure);
        }
        String causes = Messages.causes(failure);
        String what = "etcd at " + endpoints + " (snowflake.etcd.endpoints): " + causes + ".";
        // etcd reports these under several status codes, so its words are what tells them apart.
        String words = causes.toLowerCase(Locale.ROOT);
        boolean tls = Causes.include(failure, SSLException.class);
        boolean silent = Causes.include(failure, IOException.class)
                || Causes.include(failure, TimeoutException.class)
                || UNREACHABLE.matcher(words).find();
        return new Diagnosis("Cannot use " + what, failure)
                .permanentIf(
                        words.contains("authentication failed") || words.contains("user name is empty"),
                        "Check snowflake.etcd.username and snowflake.etcd.password.")
                .permanentIf(
                        words.contains("authentication is not enabled"),
                        "Remove snowflake.etcd.username and snowflake.etcd.password, or enable authentication in etcd.")
                .permanentIf(
                        words.contains("etcdserver: permission denied"),
                        "Give snowflake.etcd.username a role with readwrite on snowflake.etcd.prefix.")
                .permanentIf(
                        words.contains("database space exceeded"),
                        "etcd is out of space: compact and defragment it, or raise its --quota-backend-bytes, and then"
                                + " run `etcdctl alarm disarm`.")
                .permanentIf(
                        Causes.include(failure, CertificateException.class),
                        "Set snowflake.etcd.ssl.bundle to a bundle that trusts etcd's certificate, and use a host name"
                                + " that the certificate lists.")
                .permanentIf(
                        tls && (words.contains("certificate") || words.contains("unknown_ca")),
                        "Set snowflake.etcd.ssl.bundle to a bundle with a client certificate that etcd trusts.")
                .permanentIf(
                        tls && (words.contains("protocol") || words.contains("handshake_failure")),
                        "Allow a protocol and a cipher that etcd has, in the options of snowflake.etcd.ssl.bundle.")
                .permanentIf(
                        words.contains("not an ssl/tls record"),
                        "This etcd speaks plaintext: use http:// and no snowflake.etcd.ssl.bundle, or give it TLS.")
                .otherwise(
                        (silent ? "Cannot reach " : "Cannot use ") + what,
                        silent
                                ? "Check that etcd is running there, has a quorum, and speaks "
                                        + (endpoints.tls() ? "TLS." : "plaintext (or else use https://).")
                                : Diagnosis.UNKNOWN);
    }

    /** Runs code of jetcd, and explains a failure that comes from mismatched jars. Any other failure passes through. */
    static <T> T explainingClashes(Supplier<T> action) {
        try {
            return action.get();
        } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
            Throwable clash = clashIn(e);
            if (clash == null) {
                throw e;
            }
            throw clash(clash).because(e);
        }
    }

    private static SettingException clash(Throwable error) {
        return new SettingException(
                "Cannot use etcd: jetcd and the gRPC, Protobuf, Netty or Vert.x jars on the class path do not fit together: "
                        + error.getClass().getSimpleName() + ": " + Messages.causes(error) + ".",
                "Give all jars of the library that the error names one version: for gRPC, import io.grpc:grpc-bom."
                        + " `mvn dependency:tree` or `gradle dependencies` shows what brings each version.");
    }

    static boolean isLeaseGone(Throwable failure) {
        return Messages.causes(failure).contains("requested lease not found");
    }

    private static @Nullable Throwable clashIn(Throwable failure) {
        return Causes.of(failure)
                .filter(LinkageError.class::isInstance)
                .findFirst()
                .orElse(null);
    }
}
