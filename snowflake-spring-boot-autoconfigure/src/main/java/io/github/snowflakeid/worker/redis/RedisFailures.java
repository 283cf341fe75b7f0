package io.github.snowflakeid.worker.redis;

import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the failures that waiting cannot cure from the rest. It goes by the server's words, which both clients keep. */
final class RedisFailures {

    private static final Pattern PASSWORD =
            Pattern.compile("WRONGPASS|NOAUTH|ERR (invalid password|(Client sent )?AUTH)");
    private static final Pattern PERMISSION = Pattern.compile(
            "NOPERM|ACL failure|user executing the script can't|(?i:unknown command .eval)|Unknown (Redis )?command called");

    private RedisFailures() {}

    static RuntimeException explain(RuntimeException failure, String key, String store) {
        for (Throwable cause : withCauses(failure, 0)) {
            String fix = fixFor(cause, key);
            if (fix != null) {
                return new SettingException("Cannot use " + store + ": " + Messages.causes(cause) + ".", fix)
                        .because(failure);
            }
        }
        return new WorkerUnavailableException(
                "Cannot use " + store + ": " + Messages.causes(failure) + ".",
                "Check that Redis is running and within reach, and that spring.data.redis.* leads to its master.",
                failure);
    }

    private static @Nullable String fixFor(Throwable cause, String key) {
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof CertificateException || message.contains("PKIX path")) {
            return "Trust the server's certificate in the bundle that spring.data.redis.ssl.bundle names, and use a"
                    + " host name that the certificate lists.";
        }
        if (PASSWORD.matcher(message).find()) {
            return "Check spring.data.redis.username and spring.data.redis.password.";
        }
        if (PERMISSION.matcher(message).find()) {
            return "Allow the user the commands EVAL, HGET, HGETALL, HSET, HDEL and TIME, and the key " + key + ".";
        }
        if (message.contains("WRONGTYPE")) {
            return "Something else uses the key " + key + ". Choose another snowflake.redis.key-prefix.";
        }
        return message.contains("DB index is out of range") ? "Check spring.data.redis.database." : null;
    }

    /** A cluster's client gives each node's answer as a suppressed exception. */
    private static List<Throwable> withCauses(@Nullable Throwable failure, int depth) {
        if (failure == null || depth > 8) {
            return List.of();
        }
        Stream<Throwable> below = Stream.concat(
                        Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
                .flatMap(cause -> withCauses(cause, depth + 1).stream());
        return Stream.concat(Stream.of(failure), below).toList();
    }
}
