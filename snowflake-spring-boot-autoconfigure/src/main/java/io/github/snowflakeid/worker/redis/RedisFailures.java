package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the failures that waiting cannot cure from the rest. It goes by the server's words, which both clients keep. */
final class RedisFailures {

    private static final Pattern PASSWORD =
            Pattern.compile("WRONGPASS|NOAUTH|ERR (invalid password|(Client sent )?AUTH)");
    private static final Pattern PERMISSION = Pattern.compile(
            "NOPERM|ACL failure|user executing the script can't|(?i:unknown command .eval)|Unknown (Redis )?command called");

    private static final Pattern OUT_OF_REACH = Pattern.compile(
            "READONLY|LOADING|CLUSTERDOWN|MASTERDOWN|TimeoutException|Connection(Failure)?Exception|not connected|Connection (is )?(closed|disconnected)");

    private RedisFailures() {}

    static RuntimeException explain(RuntimeException failure, String key, String store) {
        return withCauses(failure, 0).stream()
                .flatMap(cause -> permanent(cause, failure, key, store).stream())
                .findFirst()
                .orElseGet(() -> temporary(failure, store));
    }

    private static RuntimeException temporary(RuntimeException failure, String store) {
        List<Throwable> causes = withCauses(failure, 0);
        String words = causes.stream().map(Throwable::toString).collect(Collectors.joining("\n"));
        return new Diagnosis("Cannot use " + store + ": " + Messages.causes(failure) + ".", failure)
                .temporaryIf(
                        words.contains("OOM command not allowed"),
                        "Redis is full. Raise its maxmemory, or remove other data. Do not choose an allkeys-* policy, which could drop the marks.")
                .temporaryIf(
                        OUT_OF_REACH.matcher(words).find() || causes.stream().anyMatch(IOException.class::isInstance),
                        "Check that Redis is running and within reach, and that spring.data.redis.* leads to its master.")
                .otherwise(Diagnosis.UNKNOWN);
    }

    private static Optional<RuntimeException> permanent(Throwable cause, Throwable failure, String key, String store) {
        String words = String.valueOf(cause.getMessage());
        return new Diagnosis("Cannot use " + store + ": " + Messages.causes(cause) + ".", failure)
                .permanentIf(
                        cause instanceof CertificateException || words.contains("PKIX path"),
                        "Trust the server's certificate in the bundle that spring.data.redis.ssl.bundle names, and use"
                                + " a host name that the certificate lists.")
                .permanentIf(
                        PASSWORD.matcher(words).find(),
                        "Check spring.data.redis.username and spring.data.redis.password.")
                .permanentIf(
                        PERMISSION.matcher(words).find(),
                        "Allow the user the commands EVAL, HGET, HGETALL, HSET, HDEL and TIME, and the key " + key
                                + ".")
                .permanentIf(
                        words.contains("WRONGTYPE"),
                        "Something else uses the key " + key + ". Choose another snowflake.redis.key-prefix.")
                .permanentIf(words.contains("DB index is out of range"), "Check spring.data.redis.database.")
                .found();
    }

    /** A cluster's client gives each node's answer as a suppressed exception. */
    static List<Throwable> withCauses(@Nullable Throwable failure, int depth) {
        if (failure == null || depth > 8) {
            return List.of();
        }
        Stream<Throwable> below = Stream.concat(
                        Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
                .flatMap(cause -> withCauses(cause, depth + 1).stream());
        return Stream.concat(Stream.of(failure), below).toList();
    }
}
