package io.github.snowflakeid.worker.mongodb;

import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the failures that waiting cannot cure from the others, and names the fix. */
final class MongoFailures {

    private static final int UNAUTHORIZED = 13;
    private static final int AUTHENTICATION_FAILED = 18;

    /** The driver reports a failed handshake only in the text of its time-out. */
    private static final Pattern UNTRUSTED = Pattern.compile("PKIX path|java\\.security\\.cert\\.Cert");

    private MongoFailures() {}

    static RuntimeException explain(String store, String collection, MongoException failure) {
        String causes = Messages.causes(failure);
        String problem = "Cannot use " + store + ": " + causes + ".";
        String fix = fixForSetting(failure, causes, collection);
        return fix != null
                ? new SettingException(problem, fix).because(failure)
                : new WorkerUnavailableException(
                        problem,
                        "Check the client's address, and that MongoDB has a primary which reaches a majority of its"
                                + " replica set.",
                        failure);
    }

    private static @Nullable String fixForSetting(MongoException failure, String causes, String collection) {
        // A connection that breaks during the login is a MongoSecurityException too.
        if (failure instanceof MongoSecurityException
                && failure.getCause() instanceof MongoException cause
                && cause.getCode() == AUTHENTICATION_FAILED) {
            return "Correct the MongoDB client's user name, password and authentication database (authSource).";
        }
        if (failure.getCode() == UNAUTHORIZED) {
            return "Connect as a user who has the actions find, insert and update on " + collection + ".";
        }
        if (UNTRUSTED.matcher(causes).find()) {
            return "Give the MongoDB client an SSL bundle or a trust store with the authority of the server's"
                    + " certificate, and connect by a name that the certificate lists.";
        }
        return null;
    }
}
