package io.github.snowflakeid.autoconfigure.store;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.worker.etcd.internal.EtcdDefaults;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.context.annotation.Lazy;

/**
 * The etcd strategy.
 *
 * @param endpoints Members of the etcd cluster, each as host, host:port or a URL. https means TLS.
 * @param prefix Start of every key in etcd.
 * @param leaseTtl How long an owner outlives its last KeepAlive, which is sent every third of this.
 * @param requestTimeout Deadline of each request to etcd.
 * @param username User to log in to etcd as.
 * @param password Password of the etcd user.
 */
@ConfigurationProperties("snowflake.etcd")
@Lazy
record EtcdProperties(
        @KeyTraits(mistakenAs = {"etcd", "etcd.url", "etcd.host"}) @DefaultValue
        List<String> endpoints,

        @KeyTraits(commonWord = true) @DefaultValue(EtcdDefaults.PREFIX)
        String prefix,

        @DurationUnit(ChronoUnit.SECONDS) @DefaultValue(EtcdDefaults.LEASE_TTL_SECONDS + "s")
        Duration leaseTtl,

        @KeyTraits(commonWord = true)
        @DurationUnit(ChronoUnit.SECONDS)
        @DefaultValue(EtcdDefaults.REQUEST_TIMEOUT_SECONDS + "s")
        Duration requestTimeout,

        @KeyTraits(commonWord = true) @Nullable String username,

        @KeyTraits(commonWord = true, secret = true) @Nullable
        String password,

        @DefaultValue Ssl ssl)
        implements OwnProperties {

    /** A record's own text would show the password. */
    @Override
    public String toString() {
        return "EtcdProperties[prefix=" + prefix + "]";
    }

    /**
     * TLS for etcd.
     *
     * @param bundle Name of the SSL bundle with the authorities to trust and, for mutual TLS, the client's
     *     certificate.
     */
    record Ssl(@KeyTraits(commonWord = true) @Nullable String bundle) {}
}
