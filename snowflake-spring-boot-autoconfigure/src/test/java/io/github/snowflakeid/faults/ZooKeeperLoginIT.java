package io.github.snowflakeid.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ZooKeeperServer;
import io.github.snowflakeid.worker.zookeeper.ZooKeeperMarkStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SASL is set up for a whole JVM, so the client runs in one of its own. */
@Tag("full")
class ZooKeeperLoginIT {
    private static final String MODULE = "org.apache.zookeeper.server.auth.DigestLoginModule required";

    @Test
    void aRejectedLoginIsTriedAgainOnceItIsRepaired(@TempDir Path directory) throws IOException {
        Path jaas = Files.writeString(directory.resolve("server.conf"), "Server { " + MODULE + " user_ids=right; };");
        try (ZooKeeperServer server = ZooKeeperServer.withJaas(jaas)) {
            assertThat(Machine.run(Machine.java(
                            "-cp",
                            System.getProperty("java.class.path"),
                            "-Dzookeeper.fips-mode=false",
                            "-Djava.security.auth.login.config=" + directory.resolve("client.conf"),
                            Client.class.getName(),
                            server.address(server.port()))))
                    .contains("refused: The login to ZooKeeper", "served: true");
        }
    }

    static final class Client {
        public static void main(String[] arguments) throws IOException {
            logInWith("wrong");
            try (MarkStore store = new ZooKeeperMarkStore(arguments[0], "/snowflake")) {
                System.out.println(
                        "refused: " + catchThrowable(() -> store.read("n", "k")).getMessage());
                logInWith("right");
                System.out.println("served: " + store.compareAndSet("n", "k", null, "v"));
            }
            System.exit(0);
        }

        private static void logInWith(String password) throws IOException {
            Files.writeString(
                    Path.of(System.getProperty("java.security.auth.login.config")),
                    "Client { " + MODULE + " username=ids password=" + password + "; };");
            javax.security.auth.login.Configuration.getConfiguration().refresh();
        }
    }
}
