package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;

/** A real database server on loopback, in a temporary directory. */
public final class Database implements AutoCloseable {

    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path directory = Machine.temporaryDirectory("database");
    private final int port = Machine.freePort();
    private final String urlFormat;
    private final String crashSignal;
    private List<String> command;
    private Process server;
    private GenericContainer<?> container;

    private Database(String urlFormat, String crashSignal) {
        this.urlFormat = urlFormat;
        this.crashSignal = crashSignal;
    }

    public static Database postgres() {
        Optional<Path> initdb = Machine.find("initdb", postgresFolders());
        Machine.require(initdb.isPresent() || Machine.hasDocker(), "PostgreSQL");
        Database db = new Database("jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres&loginTimeout=5", "QUIT");
        if (initdb.isEmpty()) {
            return db.inContainer("postgres:17", 5432, Map.of("POSTGRES_HOST_AUTH_METHOD", "trust"));
        }
        Path bin = Machine.unchecked(() -> initdb.get().toRealPath()).getParent();
        Machine.run(db.unprivileged(
                bin + "/initdb",
                "-D",
                db.directory + "/data",
                "-U",
                "postgres",
                "-A",
                "trust",
                "--no-sync",
                "--no-locale"));
        db.command = db.unprivileged(
                bin + "/postgres", "-D", db.directory + "/data", "-h", "127.0.0.1", "-p", "" + db.port, "-k", "");
        db.start();
        return db;
    }

    public static Database mariaDb() {
        Optional<Path> daemon = Machine.find("mariadbd", "/usr/sbin", "/usr/libexec");
        Machine.require(daemon.isPresent() || Machine.hasDocker(), "MariaDB");
        Database db = new Database(
                "jdbc:mariadb://127.0.0.1:%d/ids?user=root&createDatabaseIfNotExist=true&connectTimeout=5000", "KILL");
        if (daemon.isEmpty()) {
            return db.inContainer("mariadb:11", 3306, Map.of("MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "1"));
        }
        String data = "--datadir=" + db.directory + "/data";
        Machine.run(db.unprivileged(
                "mariadb-install-db",
                "--no-defaults",
                data,
                "--auth-root-authentication-method=normal",
                "--skip-test-db"));
        db.command = db.unprivileged(
                daemon.get().toString(),
                "--no-defaults",
                data,
                "--bind-address=127.0.0.1",
                "--port=" + db.port,
                "--socket=" + db.directory + "/socket");
        db.start();
        return db;
    }

    private static String[] postgresFolders() {
        return Stream.of("/usr/lib/postgresql", "/opt/homebrew/opt", "/usr/local/opt")
                .flatMap(parent ->
                        Stream.ofNullable(new File(parent).listFiles()).flatMap(Arrays::stream))
                .map(version -> version + "/bin")
                .toArray(String[]::new);
    }

    /** Neither server runs as root. */
    private List<String> unprivileged(String... program) {
        if (!ROOT) {
            return List.of(program);
        }
        Machine.unchecked(() -> Files.setAttribute(directory, "unix:uid", 65534));
        return Stream.concat(
                        Stream.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"), Stream.of(program))
                .toList();
    }

    private Database inContainer(String image, int innerPort, Map<String, String> environment) {
        container = Containers.start(image, innerPort, port, environment);
        awaitReady();
        return this;
    }

    public void start() {
        server = Machine.start(command, directory.resolve("log"));
        awaitReady();
    }

    private void awaitReady() {
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(() -> {
            try (Connection connection = DriverManager.getConnection(url())) {
                return connection.isValid(5);
            }
        });
    }

    /** Stops it with no clean shutdown, so that the next start goes through crash recovery. */
    public void crash() {
        Machine.require(server != null, "A database server that is not in a container");
        Machine.signal(server, crashSignal);
        assertThat(Machine.unchecked(() -> server.waitFor(60, TimeUnit.SECONDS)))
                .isTrue();
    }

    public int port() {
        return port;
    }

    public String url() {
        return url(port);
    }

    public String url(int throughPort) {
        return urlFormat.replace("%d", "" + throughPort);
    }

    public static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(5_000);
        return pool;
    }

    @Override
    public void close() {
        if (container != null) {
            container.stop();
        } else if (server.isAlive()) {
            crash();
        }
        Machine.delete(directory);
    }
}
