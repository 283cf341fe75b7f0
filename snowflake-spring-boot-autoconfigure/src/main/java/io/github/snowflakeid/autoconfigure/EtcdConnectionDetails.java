package io.github.snowflakeid.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;
import org.springframework.boot.ssl.SslBundle;

/**
 * How to connect to etcd. A bean of this type replaces the endpoints, credentials and SSL bundle in
 * {@code snowflake.etcd.*}, and implies the etcd strategy as the endpoints do.
 */
public interface EtcdConnectionDetails extends ConnectionDetails {

    /** {@return the members, each as {@code host}, {@code host:port} or a URL} */
    List<String> getEndpoints();

    /** {@return the user to log in as, or null for none} */
    default @Nullable String getUsername() {
        return null;
    }

    /** {@return the user's password, or null for none} */
    default @Nullable String getPassword() {
        return null;
    }

    /** {@return the TLS material, or null to let the endpoints' scheme decide} */
    default @Nullable SslBundle getSslBundle() {
        return null;
    }
}
