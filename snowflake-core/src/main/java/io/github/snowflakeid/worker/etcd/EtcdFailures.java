package io.github.snowflakeid.worker.etcd;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Tells the failures that waiting cannot cure from those that it may. */
final class EtcdFailures {

    private EtcdFailures() {}

    static RuntimeException explain(Throwable failure, EtcdEndpoints endpoints) {
        String causes = Messages.causes(failure);
        String where = "etcd at " + endpoints + " (snowflake.etcd.endpoints)";
        Throwable clash = clashIn(failure);
        if (clash != null) {
            return clash(clash).because(failure);
        }
        String fix = fixFor(failure, causes.toLowerCase(Locale.ROOT));
        if (fix != null) {
            return new SettingException("Cannot use " + where + ": " + causes + ".", fix).because(failure);
        }
        return new WorkerUnavailableException(
                "Cannot reach " + where + ": " + causes + ".",
                "Check that etcd is running there, has a quorum, and speaks "
                        + (endpoints.tls() ? "TLS." : "plaintext (or else use https://)."),
                failure);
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

    /** etcd reports these under several status codes, so its words are what tells them apart. */
    private static @Nullable String fixFor(Throwable failure, String causes) {
        if (causes.contains("authentication failed") || causes.contains("user name is empty")) {
            return "Check snowflake.etcd.username and snowflake.etcd.password.";
        }
        if (causes.contains("authentication is not enabled")) {
            return "Remove snowflake.etcd.username and snowflake.etcd.password, or enable authentication in etcd.";
        }
        if (causes.contains("etcdserver: permission denied")) {
            return "Give snowflake.etcd.username a role with readwrite on snowflake.etcd.prefix.";
        }
        if (causes.contains("database space exceeded")) {
            return "etcd is out of space: compact and defragment it, or raise its --quota-backend-bytes, and then run"
                    + " `etcdctl alarm disarm`.";
        }
        if (Causes.include(failure, CertificateException.class)) {
            return "Set snowflake.etcd.ssl.bundle to a bundle that trusts etcd's certificate, and use a host name that"
                    + " the certificate lists.";
        }
        if (Causes.include(failure, SSLException.class)
                && (causes.contains("certificate") || causes.contains("unknown_ca"))) {
            return "Set snowflake.etcd.ssl.bundle to a bundle with a client certificate that etcd trusts.";
        }
        if (Causes.include(failure, SSLException.class) && causes.matches("(?s).*(protocol|handshake_failure).*")) {
            return "Allow a protocol and a cipher that etcd has, in the options of snowflake.etcd.ssl.bundle.";
        }
        if (causes.contains("not an ssl/tls record")) {
            return "This etcd speaks plaintext: use http:// and no snowflake.etcd.ssl.bundle, or give it TLS.";
        }
        return null;
    }

    private static @Nullable Throwable clashIn(Throwable failure) {
        return Causes.of(failure)
                .filter(LinkageError.class::isInstance)
                .findFirst()
                .orElse(null);
    }
}
