package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnResource;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Offers the etcd strategy. No class of jetcd is loaded unless it is chosen, not even by the condition. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnResource(resources = "classpath:io/etcd/jetcd/Client.class")
class EtcdOffer implements StrategyOffer {

    private final BeanFactory beans;
    private final Environment environment;

    EtcdOffer(BeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public MarkStore open(SettingsReader settings) {
        SnowflakeProperties.Etcd etcd = settings.etcd();
        EtcdConnectionDetails details =
                beans.getBeanProvider(EtcdConnectionDetails.class).getIfAvailable();
        String username = details != null ? details.getUsername() : etcd.username();
        String password = details != null ? details.getPassword() : etcd.password();
        SslBundle bundle =
                details != null ? details.getSslBundle() : bundle(etcd.ssl().bundle());
        EtcdStoreBuilder builder = new EtcdStoreBuilder(details != null ? details.getEndpoints() : etcd.endpoints())
                .prefix(etcd.prefix())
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
        }
        return builder.build();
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
