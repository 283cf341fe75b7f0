package io.github.snowflakeid.worker.mongodb;

import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Tells the failures that waiting cannot cure from the others, and names the fix. */
final class MongoFailures {

    private static final int UNAUTHORIZED = 13;
    private static final int AUTHENTICATION_FAILED = 18;

    /** The driver reports a failed handshake only in the text of its time-out. */
    private static final Pattern UNTRUSTED = Pattern.compile("PKIX path|java\\.security\\.cert\\.Cert");

    /** The server's codes for a time-out, a shutdown, an election and a missing majority. */
    private static final Set<Integer> NO_PRIMARY = Set.of(50, 64, 91, 134, 189, 262, 10107, 11600, 11602, 13435, 13436);

    private static final String STALE_PRIMARY =
            "If the replica set was built anew, stop all instances before you start any: their clients take the new primary for a stale one.";

    private MongoFailures() {}

    static RuntimeException explain(String store, String collection, MongoException failure) {
        String causes = Messages.causes(failure);
        // A connection that breaks during the login is a MongoSecurityException too.
        boolean wrongLogin = failure instanceof MongoSecurityException
                && failure.getCause() instanceof MongoException cause
                && cause.getCode() == AUTHENTICATION_FAILED;
        return new Diagnosis("Cannot use " + store + ": " + causes + ".", failure)
                .permanentIf(
                        wrongLogin,
                        "Correct the MongoDB client's user name, password and authentication database (authSource).")
                .permanentIf(
                        failure.getCode() == UNAUTHORIZED,
                        "Connect as a user who has the actions find, insert and update on " + collection + ".")
                .permanentIf(
                        UNTRUSTED.matcher(causes).find(),
                        "Give the MongoDB client an SSL bundle or a trust store with the authority of the server's"
                                + " certificate, and connect by a name that the certificate lists.")
                .temporaryIf(causes.contains("primary marked stale"), STALE_PRIMARY)
                .temporaryIf(
                        isOutOfReach(failure),
                        "Check the client's address, and that MongoDB has a primary which reaches a majority of its replica set. "
                                + STALE_PRIMARY)
                .otherwise(Diagnosis.UNKNOWN);
    }

    private static boolean isOutOfReach(MongoException failure) {
        return NO_PRIMARY.contains(failure.getCode())
                || Causes.include(failure, MongoTimeoutException.class)
                || Causes.include(failure, MongoSocketException.class)
                || Causes.include(failure, TimeoutException.class);
    }
}
