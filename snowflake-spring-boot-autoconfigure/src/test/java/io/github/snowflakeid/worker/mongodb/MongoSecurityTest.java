package io.github.snowflakeid.worker.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.testing.Certificates;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.MongoServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** A server that demands a password and offers TLS. */
@Tag("full")
class MongoSecurityTest {

    @TempDir
    static Path directory;

    @AutoClose
    private static MongoServer server;

    @BeforeAll
    static void startServer() throws Exception {
        Certificates.write(directory, "server", "stranger");
        Files.writeString(
                directory.resolve("server.pem"),
                Files.readString(directory.resolve("server.key")) + Files.readString(directory.resolve("server.crt")));
        server = MongoServer.with(
                "--auth",
                "--tlsMode=allowTLS",
                "--tlsCertificateKeyFile=" + file("server.pem"),
                "--tlsCAFile=" + file("server.crt"),
                "--tlsAllowConnectionsWithoutCertificates");
        server.admin("{createUser: 'root', pwd: 'hunter2', roles: ['root']}");
        try (MongoClient root = MongoClients.create(uri("root:hunter2") + "?authSource=admin")) {
            Stream.of(
                            "{createRole: 'snowflake', roles: [], privileges: [{actions: ['find', 'insert', 'update'],"
                                    + " resource: {db: 'app', collection: 'snowflake_worker'}}]}",
                            "{createUser: 'least', pwd: 'hunter2', roles: ['snowflake']}",
                            "{createUser: 'reader', pwd: 'hunter2', roles: ['read']}")
                    .forEach(command -> root.getDatabase(MongoServer.DATABASE).runCommand(Document.parse(command)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theDocumentedRoleIsEnoughOverTls(Driver driver) {
        trusting("server", driver)
                .run(context -> assertThat(Contexts.nextParts(context)).isNotNull());
    }

    @ParameterizedTest
    @EnumSource
    void anUntrustedCertificateStopsStartUp(Driver driver) {
        assertRefused(trusting("stranger", driver), "authority of the server's certificate");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPasswordStopsStartUp(Driver driver) {
        assertRefused(runner(driver, "least:hunter3"), "user name, password");
    }

    @ParameterizedTest
    @EnumSource
    void aMissingPermissionStopsStartUp(Driver driver) {
        assertRefused(runner(driver, "reader:hunter2"), "find, insert and update on app.snowflake_worker");
    }

    private static void assertRefused(ApplicationContextRunner runner, String fix) {
        runner.run(context -> {
            Contexts.assertFailure(context).contains(fix).doesNotContain("hunter");
            assertThat(Stream.iterate(context.getStartupFailure(), Objects::nonNull, Throwable::getCause))
                    .hasAtLeastOneElementOfType(SettingException.class);
        });
    }

    private static ApplicationContextRunner trusting(String certificate, Driver driver) {
        return runner(driver, "least:hunter2")
                .withConfiguration(Contexts.boots("SslAutoConfiguration"))
                .withPropertyValues(
                        "spring.ssl.bundle.pem.mongo.truststore.certificate=file:" + file(certificate + ".crt"),
                        "spring.data.mongodb.ssl.bundle=mongo",
                        "spring.mongodb.ssl.bundle=mongo");
    }

    private static ApplicationContextRunner runner(Driver driver, String user) {
        return Contexts.runner(directory)
                .withConfiguration(Contexts.boots(
                        driver == Driver.BLOCKING ? "MongoAutoConfiguration" : "MongoReactiveAutoConfiguration"))
                .withPropertyValues(MongoServer.springProperties(uri(user)))
                .withPropertyValues("snowflake.strategy=mongodb");
    }

    private static String uri(String user) {
        return server.uri().replace("//", "//" + user + "@");
    }

    private static String file(String name) {
        return directory.resolve(name).toString();
    }
}
