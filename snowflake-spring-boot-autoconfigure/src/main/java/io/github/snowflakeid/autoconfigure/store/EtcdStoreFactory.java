package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.autoconfigure.EtcdConnectionDetails;
import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** The etcd strategy. No class of jetcd is loaded unless it is chosen. */
final class EtcdStoreFactory extends AbstractStoreFactory {

    static final String CLIENT = "io.etcd.jetcd.Client";

    private final Environment environment;

    EtcdStoreFactory(ConfigurableListableBeanFactory beans) {
        super("etcd", beans);
        environment = beans.getBean(Environment.class);
    }

    @Override
    public Optional<String> offer() {
        return has(CLIENT) ? Optional.of("snowflake.etcd.endpoints=HOST:2379") : Optional.empty();
    }

    @Override
    public MarkStore open() {
        requireLibrary("io.etcd:jetcd-core", CLIENT);
        EtcdProperties etcd = TypedValues.of(beans, EtcdProperties.class);
        String prefix = etcd.prefix();
        EtcdConnectionDetails details = details();
        String username = details != null ? details.getUsername() : etcd.username();
        String password = details != null ? details.getPassword() : etcd.password();
        SslBundle bundle =
                details != null ? details.getSslBundle() : bundle(etcd.ssl().bundle());
        EtcdStoreBuilder builder = new EtcdStoreBuilder(details != null ? details.getEndpoints() : etcd.endpoints())
                .prefix(prefix)
                .leaseTtl(etcd.leaseTtl())
                .requestTimeout(etcd.requestTimeout())
                .applicationName(environment.getProperty("spring.application.name", ""));
        if (username != null || password != null) {
            builder.credentials(Objects.requireNonNullElse(username, ""), Objects.requireNonNullElse(password, ""));
        }
        if (bundle != null) {
            builder.tls(
                    bundle.getManagers().getKeyManagerFactory(),
                    bundle.getManagers().getTrustManagerFactory());
            builder.tlsOptions(
                    listOf(bundle.getOptions().getEnabledProtocols()),
                    listOf(bundle.getOptions().getCiphers()));
        }
        return builder.build();
    }

    private static List<String> listOf(String @Nullable [] names) {
        return names == null ? List.of() : List.of(names);
    }

    private @Nullable EtcdConnectionDetails details() {
        return beans.getBeanProvider(EtcdConnectionDetails.class).getIfAvailable();
    }

    private @Nullable SslBundle bundle(@Nullable String name) {
        if (name == null) {
            return null;
        }
        SettingException missing = new SettingException(
                "etcd.ssl.bundle", name, "no such bundle.", "Define it under spring.ssl.bundle, or correct its name.");
        try {
            return Optional.ofNullable(beans.getBeanProvider(SslBundles.class).getIfAvailable())
                    .orElseThrow(() -> missing)
                    .getBundle(name);
        } catch (NoSuchSslBundleException e) {
            throw missing.because(e);
        }
    }
}
