package io.github.snowflakeid.worker.mongodb;

import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import java.util.regex.Pattern;

/** Tells the failures that waiting cannot cure from the others, and names the fix. */
final class MongoFailures {

    private static final int UNAUTHORIZED = 13;
    private static final int AUTHENTICATION_FAILED = 18;

    /** The driver reports a failed handshake only in the text of its time-out. */
    private static final Pattern UNTRUSTED = Pattern.compile("PKIX path|java\\.security\\.cert\\.Cert");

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
                .otherwise("Check the client's address, and that MongoDB has a primary which reaches a majority of its"
                        + " replica set.");
    }
}
