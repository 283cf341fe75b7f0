package io.github.snowflakeid.worker.zookeeper;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;

/** ZooKeeper's client reports an untrusted certificate as a lost connection, so a handshake of our own tells them apart. */
final class CertificateCheck {

    private static final int LIMIT_MILLIS = 1_000;

    private CertificateCheck() {}

    /** Throws a {@link SettingException} if the client uses TLS and distrusts every server that answers. */
    static void check(CuratorFramework curator) throws Exception {
        ZKClientConfig config = curator.getZookeeperClient().getZooKeeper().getClientConfig();
        if (!config.getBoolean(ZKClientConfig.SECURE_CLIENT)) {
            return;
        }
        SSLContext context;
        try (ClientX509Util tls = new ClientX509Util()) {
            context = tls.createSSLContext(config);
        } catch (X509Exception e) {
            throw new SettingException(
                            "The TLS files for " + ZooKeeperFailures.describe(curator) + " cannot be loaded ("
                                    + Messages.causes(e) + ").",
                            "Correct the locations and passwords under zookeeper.ssl.")
                    .because(e);
        }
        IOException distrust = null;
        String servers = curator.getZookeeperClient().getCurrentConnectionString();
        for (InetSocketAddress server : new ConnectStringParser(servers).getServerAddresses()) {
            try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket()) {
                socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), LIMIT_MILLIS);
                socket.setSoTimeout(LIMIT_MILLIS);
                socket.startHandshake();
                return;
            } catch (IOException e) {
                if (e.getCause() instanceof CertificateException) {
                    distrust = e;
                }
            }
        }
        if (distrust != null) {
            throw new SettingException(
                            "The certificate of " + ZooKeeperFailures.describe(curator) + " is not trusted ("
                                    + Messages.causes(distrust) + ").",
                            "Add its authority to the trust store that zookeeper.ssl.trustStore.location names.")
                    .because(distrust);
        }
    }
}
