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
        return "ZooKeeper at " + Messages.quote(curator.getZookeeperClient().getCurrentConnectionString());
    }

    static SettingException missingChroot(CuratorFramework curator) {
        return new SettingException(
                "The chroot of " + describe(curator) + " does not exist.",
                "Create that znode, or correct the path at the end of the connect string.");
    }

    static RuntimeException explain(Exception failure, CuratorFramework curator, String root) {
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
                        code == Code.AUTHFAILED || code == Code.SESSIONCLOSEDREQUIRESASLAUTH,
                        "The login to " + store + " failed" + said,
                        "Correct the JAAS configuration, or the authorization of the CuratorFramework.")
                .permanentIf(
                        code == Code.INVALIDACL,
                        store + " refused the ACL of a new znode" + said,
                        "Correct the CuratorFramework's ACL provider. An ACL for the creator needs a login.")
                .otherwise("Check the connect string and the TLS settings, and that most of the ensemble's servers are"
                        + " running.");
    }
}
