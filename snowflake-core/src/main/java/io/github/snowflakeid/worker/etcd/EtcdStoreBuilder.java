package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Hostname;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.etcd.internal.EtcdDefaults;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Builds the etcd strategy without Spring.
 *
 * <pre>{@code
 * try (MarkStore etcd = new EtcdStoreBuilder(List.of("etcd-1", "etcd-2", "etcd-3")).build();
 *         SnowflakeGenerator ids = SnowflakeGenerator.builder().strategy(etcd).build()) {
 *     long id = ids.nextId();
 * }
 * }</pre>
 */
public final class EtcdStoreBuilder {

    private final List<String> endpoints;
    private String prefix = EtcdDefaults.PREFIX;
    private Duration leaseTtl = Duration.ofSeconds(EtcdDefaults.LEASE_TTL_SECONDS);
    private Duration requestTimeout = Duration.ofSeconds(EtcdDefaults.REQUEST_TIMEOUT_SECONDS);
    private String applicationName = "";
    private String username = "";
    private String password = "";
    private boolean tls;
    private @Nullable KeyManagerFactory keys;
    private @Nullable TrustManagerFactory trust;
    private List<String> protocols = List.of();
    private List<String> ciphers = List.of();

    /** Takes the members, each as {@code host}, {@code host:port} or a URL, where {@code https://} means TLS. */
    public EtcdStoreBuilder(List<String> endpoints) {
        this.endpoints = List.copyOf(endpoints);
    }

    /** Sets the start of every key, {@code /snowflake} by default. Trailing slashes are dropped. */
    public EtcdStoreBuilder prefix(String prefix) {
        int end = prefix.length();
        while (end > 0 && prefix.charAt(end - 1) == '/') {
            end--;
        }
        this.prefix = prefix.substring(0, end);
        return this;
    }

    /**
     * Sets how long an owner outlives its last KeepAlive, which is sent every third of that time. It is 10 s by
     * default, and is rounded down to seconds.
     */
    public EtcdStoreBuilder leaseTtl(Duration leaseTtl) {
        this.leaseTtl = SettingException.inRange("etcd.lease-ttl", leaseTtl, Duration.ofSeconds(1), Duration.ofDays(1));
        return this;
    }

    /** Sets the deadline of each request, 2 s by default. */
    public EtcdStoreBuilder requestTimeout(Duration requestTimeout) {
        this.requestTimeout = SettingException.inRange(
                "etcd.request-timeout", requestTimeout, Duration.ofMillis(10), Duration.ofMinutes(10));
        return this;
    }

    /** Sets the name, empty by default, that the owner key shows beside the host and the process ID. */
    public EtcdStoreBuilder applicationName(String applicationName) {
        this.applicationName = Objects.requireNonNull(applicationName, "applicationName");
        return this;
    }

    /** Logs in as an etcd user, who must be allowed to read and write under the prefix. */
    public EtcdStoreBuilder credentials(String username, String password) {
        if (username.isEmpty() || password.isEmpty()) {
            throw new SettingException(
                    "Only one of snowflake.etcd.username and snowflake.etcd.password is set.", "Set both or neither.");
        }
        this.username = username;
        this.password = password;
        return this;
    }

    /**
     * Uses TLS for every endpoint. {@code keys} is the client's certificate for mutual TLS, or null. {@code trust}
     * holds the authorities to trust, or is null for the JVM's.
     */
    public EtcdStoreBuilder tls(@Nullable KeyManagerFactory keys, @Nullable TrustManagerFactory trust) {
        this.tls = true;
        this.keys = keys;
        this.trust = trust;
        return this;
    }

    /** Limits TLS to these protocols, such as {@code TLSv1.3}, and ciphers. An empty list keeps the defaults. */
    public EtcdStoreBuilder tlsOptions(List<String> protocols, List<String> ciphers) {
        this.protocols = List.copyOf(protocols);
        this.ciphers = List.copyOf(ciphers);
        return this;
    }

    /**
     * Builds the store. It connects when a generator first uses it. Close it after its generators.
     *
     * @throws IllegalArgumentException if an endpoint is malformed
     */
    public MarkStore build() {
        return EtcdFailures.explainingClashes(this::newStore);
    }

    private MarkStore newStore() {
        EtcdEndpoints parsed = EtcdEndpoints.parse(endpoints, tls);
        ClientBuilder client = Client.builder().target(parsed.target());
        if (!username.isEmpty()) {
            client.user(ByteSequence.from(username, StandardCharsets.UTF_8))
                    .password(ByteSequence.from(password, StandardCharsets.UTF_8));
        }
        if (parsed.tls()) {
            try {
                // Without a context of its own, jetcd speaks plaintext even to https://.
                client.sslContext(context -> {
                    context.keyManager(keys).trustManager(trust);
                    if (!protocols.isEmpty()) {
                        context.protocols(protocols);
                    }
                    if (!ciphers.isEmpty()) {
                        context.ciphers(ciphers);
                    }
                });
            } catch (SSLException e) {
                throw new SettingException(
                                "TLS cannot be set up: " + Messages.causes(e) + ".", "Check snowflake.etcd.ssl.bundle.")
                        .because(e);
            }
        }
        String owner = "snowflake-owner/1 host=" + Objects.requireNonNullElse(Hostname.find(), "") + " pid="
                + ProcessHandle.current().pid() + " application=" + applicationName;
        return new EtcdStore(new EtcdConnection(client, parsed, requestTimeout), prefix, leaseTtl, owner);
    }
}
