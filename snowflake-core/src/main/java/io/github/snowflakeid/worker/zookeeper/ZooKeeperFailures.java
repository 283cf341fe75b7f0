package io.github.snowflakeid.worker.zookeeper;

import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.concurrent.TimeoutException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;

/** Tells what waiting can cure from what it cannot, and names the fix. */
final class ZooKeeperFailures {

    private ZooKeeperFailures() {}

    static String describe(CuratorFramework curator) {
        return describe(curator.getZookeeperClient().getCurrentConnectionString());
    }

    static String describe(String connectString) {
        return "ZooKeeper at " + Messages.quote(connectString);
    }

    /** Whether the client may never recover. ZooKeeper refuses one that has seen later data than it has itself. */
    static boolean mayBeStuck(Exception failure) {
        return isOutOfReach(failure) || isFailedLogin(failure);
    }

    private static boolean isOutOfReach(Exception failure) {
        return failure instanceof TimeoutException
                || failure instanceof KeeperException.ConnectionLossException
                || failure instanceof KeeperException.SessionExpiredException;
    }

    private static boolean isFailedLogin(Exception failure) {
        return failure instanceof KeeperException refusal
                && (refusal.code() == Code.AUTHFAILED || refusal.code() == Code.SESSIONCLOSEDREQUIRESASLAUTH);
    }

    static SettingException missingChroot(CuratorFramework curator) {
        return new SettingException(
                "The chroot of " + describe(curator) + " does not exist.",
                "Create that znode, or correct the path at the end of the connect string.");
    }

    static RuntimeException explain(Exception failure, CuratorFramework curator, String root, boolean ownClient) {
        String store = describe(curator);
        String said = " (" + Messages.causes(failure) + ").";
        Code code = failure instanceof KeeperException refusal ? refusal.code() : null;
        String problem = failure instanceof TimeoutException
                ? store + " did not answer within " + ZooKeeperCall.LIMIT.toSeconds() + " s."
                : store + " failed" + said;
        return new Diagnosis(problem, failure)
                .permanentIf(
                        code == Code.NOAUTH,
                        store + " denied access" + said,
                        "Check the client's user and password, and give that user the permissions create, read and"
                                + " write on " + root + " and all below it.")
                .permanentIf(
                        isFailedLogin(failure),
                        "The login to " + store + " failed" + said,
                        ownClient
                                ? "Correct the JAAS configuration."
                                : "Correct the JAAS configuration, or the authorization of the CuratorFramework. Then restart this instance, because that client does not log in again.")
                .permanentIf(
                        code == Code.INVALIDACL,
                        store + " refused the ACL of a new znode" + said,
                        "Correct the CuratorFramework's ACL provider. An ACL for the creator needs a login.")
                .temporaryIf(
                        isOutOfReach(failure),
                        "Check the connect string and the TLS settings, and that most of the ensemble's servers are running."
                                + (ownClient
                                        ? ""
                                        : " If ZooKeeper was restored from older data, it refuses the application's CuratorFramework until its session times out: start no new instance until this one has reached it again."))
                .otherwise(Diagnosis.UNKNOWN);
    }
}
