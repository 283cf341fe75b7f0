package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Certificates;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.testing.Machine;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;

@ExtendWith(OutputCaptureExtension.class)
@Tag("full")
class EtcdSecurityTest {

    private static final String PASSWORD = " s3cret ";

    @TempDir
    static Path files;

    @BeforeAll
    static void makeCertificates() {
        Certificates.write(files, "server", "client", "stranger");
    }

    @Test
    void tlsWorksThroughABundleAndRefusesAnUntrustedServer() {
        try (Etcd etcd = tlsEtcd()) {
            trusting("server", "127.0.0.1:" + etcd.port(0)).run(EtcdSecurityTest::assertServes);
            trusting("stranger", etcd.endpoints()).run(context -> assertRefused(context, "trusts etcd's certificate"));
            trusting("server", "localhost:" + etcd.port(0)).run(context -> assertRefused(context, "host name"));
        }
    }

    @Test
    void aBundlesProtocolsAndCiphersAreApplied() {
        String only = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";
        String options = "spring.ssl.bundle.pem.etcd.options.";
        try (Etcd etcd = tlsEtcd("--cipher-suites=" + only)) {
            ApplicationContextRunner runner =
                    trusting("server", etcd.endpoints()).withPropertyValues(options + "enabled-protocols=TLSv1.2");
            runner.withPropertyValues(options + "ciphers=" + only).run(EtcdSecurityTest::assertServes);
            runner.withPropertyValues(options + "ciphers=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384")
                    .run(context -> assertRefused(context, "a protocol and a cipher"));
            runner.withPropertyValues(options + "enabled-protocols=TLSv1.1")
                    .run(context -> assertRefused(context, "a protocol and a cipher"));
        }
    }

    @Test
    void mutualTlsNeedsAClientCertificateThatEtcdTrusts() {
        try (Etcd etcd = tlsEtcd("--client-cert-auth", "--trusted-ca-file=" + file("client.crt"))) {
            ApplicationContextRunner runner = trusting("server", etcd.endpoints());
            presenting("client", runner).run(EtcdSecurityTest::assertServes);
            presenting("stranger", runner).run(context -> assertRefused(context, "client certificate"));
            runner.run(context -> assertRefused(context, "client certificate"));
        }
    }

    @Test
    void httpsWithNoBundleUsesTheJvmsTrustStore() throws Exception {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(files.resolve("server.crt"));
                OutputStream out = Files.newOutputStream(files.resolve("trust.jks"))) {
            trusted.setCertificateEntry(
                    "etcd", CertificateFactory.getInstance("X.509").generateCertificate(in));
            trusted.store(out, "unused".toCharArray());
        }
        try (Etcd etcd = tlsEtcd()) {
            runner(etcd.endpoints()).run(context -> assertRefused(context, "PKIX"));
            runner(etcd.endpoints())
                    .withSystemProperties("javax.net.ssl.trustStore=" + file("trust.jks"))
                    .run(EtcdSecurityTest::assertServes);
        }
    }

    @Test
    void httpsIsNeverPlaintext() {
        try (Etcd etcd = Etcd.start()) {
            runner(etcd.endpoints().replace("http", "https"))
                    .withPropertyValues("snowflake.acquire-timeout=1")
                    .run(context -> assertFailure(context).contains("snowflake.etcd.endpoints"));
            assertThat(etcd.keys("/snowflake")).isEmpty();
        }
    }

    @Test
    void aMissingBundleIsNamed() {
        runner("127.0.0.1:" + Machine.freePort())
                .withPropertyValues("snowflake.etcd.ssl.bundle=nope")
                .run(context -> assertRefused(context, "snowflake.etcd.ssl.bundle is 'nope'"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoginSurvivesTokenExpiryAndARestart(boolean expiringTokens) {
        String tokens = expiringTokens ? "jwt,sign-method=RS256,ttl=2s,priv-key=" + file("server.key") : "simple";
        try (Etcd etcd = Etcd.cluster(1, "--auth-token=" + tokens, "--bcrypt-cost=4")) {
            enableAuthentication(etcd);
            login(etcd, PASSWORD)
                    .withPropertyValues("snowflake.reserve-ahead=2", "snowflake.etcd.lease-ttl=2")
                    .run(context -> {
                        SnowflakeGenerator generator = context.getBean(SnowflakeGenerator.class);
                        awaitExtensions(generator, expiringTokens ? 5 : 0);
                        assertThat(generator.status().storeFailures()).isZero();

                        etcd.killAll();
                        etcd.startAll();
                        awaitExtensions(generator, 3);
                    });
        }
    }

    @Test
    void wrongCredentialsFailWithTheirCauseAndAreNotLogged(CapturedOutput output) {
        try (Etcd etcd = Etcd.cluster(1, "--bcrypt-cost=4")) {
            login(etcd, PASSWORD).run(context -> assertRefused(context, "authentication is not enabled"));
            enableAuthentication(etcd);

            login(etcd, "wr0ng").run(context -> assertRefused(context, "invalid user ID or password"));
            runner(etcd.endpoints()).run(context -> assertRefused(context, "snowflake.etcd.username"));
            login(etcd, PASSWORD)
                    .withPropertyValues("snowflake.etcd.prefix=/other")
                    .run(context -> assertRefused(context, "readwrite"));
            assertThat(output).doesNotContain("wr0ng", PASSWORD.strip());
        }
    }

    @Test
    void connectionDetailsOverrideThePropertiesAndImplyEtcd() {
        try (Etcd etcd = Etcd.start()) {
            for (String endpoints : List.of("", "not valid")) {
                runner(endpoints)
                        .withPropertyValues("snowflake.etcd.username=nobody", "snowflake.etcd.ssl.bundle=nope")
                        .withBean(EtcdConnectionDetails.class, () -> () -> List.of(etcd.endpoints()))
                        .run(context -> assertThat(etcd.keys("/snowflake/default/owners/"))
                                .hasSize(1));
            }
        }
    }

    /** The least role, as the etcd page gives it. */
    private static void enableAuthentication(Etcd etcd) {
        for (String command : List.of(
                "user,add,root:root",
                "role,add,root",
                "user,grant-role,root,root",
                "role,add,snowflake",
                "role,grant-permission,snowflake,--prefix,readwrite,/snowflake/",
                "user,add,orders:" + PASSWORD,
                "user,grant-role,orders,snowflake",
                "auth,enable")) {
            Machine.run(List.of(("etcdctl,--endpoints=" + etcd.endpoints() + "," + command).split(",")));
        }
    }

    private static void awaitExtensions(SnowflakeGenerator generator, int seconds) {
        Instant past = Instant.now().plusSeconds(seconds);
        await().atMost(Duration.ofSeconds(40))
                .ignoreExceptions()
                .until(() -> generator
                        .layout()
                        .decode(generator.nextId())
                        .timestamp()
                        .isAfter(past));
    }

    private static ApplicationContextRunner login(Etcd etcd, String password) {
        return runner(etcd.endpoints())
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "login",
                                Map.of("snowflake.etcd.username", "orders", "snowflake.etcd.password", password))));
    }

    private static ApplicationContextRunner trusting(String server, String endpoints) {
        return runner(endpoints)
                .withPropertyValues(
                        "snowflake.etcd.ssl.bundle=etcd",
                        "spring.ssl.bundle.pem.etcd.truststore.certificate=file:" + file(server + ".crt"));
    }

    private static ApplicationContextRunner presenting(String client, ApplicationContextRunner runner) {
        return runner.withPropertyValues(
                "spring.ssl.bundle.pem.etcd.keystore.certificate=file:" + file(client + ".crt"),
                "spring.ssl.bundle.pem.etcd.keystore.private-key=file:" + file(client + ".key"));
    }

    private static ApplicationContextRunner runner(String endpoints) {
        return Contexts.runner(files)
                .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
                .withPropertyValues("snowflake.etcd.endpoints=" + endpoints);
    }

    private static Etcd tlsEtcd(String... more) {
        return Etcd.cluster(
                1,
                Stream.concat(
                                Stream.of("--cert-file=" + file("server.crt"), "--key-file=" + file("server.key")),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private static void assertServes(AssertableApplicationContext context) {
        assertThat(context.getBean(IdGenerator.class).nextId()).isPositive();
    }

    private static void assertRefused(AssertableApplicationContext context, String cause) {
        assertFailure(context).contains(cause).doesNotContain("acquire-timeout");
    }

    private static String file(String name) {
        return files.resolve(name).toString();
    }
}
