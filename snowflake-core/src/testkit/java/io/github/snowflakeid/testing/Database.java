package io.github.snowflakeid.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.testcontainers.containers.GenericContainer;

/** A real database server on loopback, in a temporary directory. */
public final class Database implements AutoCloseable {

    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private static final String POSTGRES_URL = "jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres&loginTimeout=5";

    private final Path directory = Machine.temporaryDirectory("database");
    private final int port = Machine.freePort();
    private final String urlFormat;
    private final String crashSignal;
    private List<String> command;
    private Path programs;
    private Process server;
    private GenericContainer<?> container;

    private Database(String urlFormat, String crashSignal) {
        this.urlFormat = urlFormat;
        this.crashSignal = crashSignal;
    }

    public static Database postgres() {
        return postgres(Machine.find("initdb", postgresFolders()), "PostgreSQL", "postgres:17");
    }

    /** Root has it outside its home, which the user who runs the server cannot enter. */
    public static Database postgres18() {
        Path cache = ROOT ? Path.of("/var/cache/snowflake-ids") : Machine.cache();
        Path initdb = cache.resolve("postgresql-18/bin/initdb");
        return postgres(Optional.of(initdb).filter(Files::isExecutable), "PostgreSQL 18", "postgres:18");
    }

    private static Database postgres(Optional<Path> initdb, String name, String image) {
        Machine.require(initdb.isPresent() || Machine.hasDocker(), name);
        Database db = new Database(POSTGRES_URL, "QUIT");
        if (initdb.isEmpty()) {
            return db.inContainer(image, 5432, Map.of("POSTGRES_HOST_AUTH_METHOD", "trust"));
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
        return db.startPostgres(bin);
    }

    private Database startPostgres(Path bin) {
        programs = bin;
        command = unprivileged(
                bin + "/postgres", "-D", directory + "/data", "-h", "127.0.0.1", "-p", "" + port, "-k", "");
        start();
        return this;
    }

    /** A copy of this PostgreSQL server that follows it. Every commit here then waits for the copy. */
    public Database synchronousStandby() {
        Machine.require(server != null, "A database server that is not in a container");
        Path bin = Path.of(postgresProgram("postgres")).getParent();
        Database standby = new Database(POSTGRES_URL, "QUIT");
        Machine.run(standby.unprivileged(
                bin + "/pg_basebackup",
                "--dbname=host=127.0.0.1 user=postgres port=" + port,
                "--pgdata=" + standby.directory + "/data",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync"));
        standby.startPostgres(bin);
        sql().execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
        sql().execute("SELECT pg_reload_conf()");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> sql().queryForList("SELECT sync_state FROM pg_stat_replication", String.class)
                        .contains("sync"));
        return standby;
    }

    /** PgBouncer in front of this PostgreSQL server, in transaction mode, with one connection to it. */
    public Database pgBouncer(String... settings) {
        Optional<Path> program = Machine.find("pgbouncer", "/usr/sbin");
        Machine.require(program.isPresent(), "PgBouncer");
        Database pooler = new Database(POSTGRES_URL, "KILL");
        Path ini = pooler.directory.resolve("pgbouncer.ini");
        Machine.unchecked(() -> Files.writeString(ini, """
                [databases]
                postgres = host=127.0.0.1 port=%d user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                %s
                """.formatted(port, pooler.port, String.join("\n", settings))));
        pooler.server = Machine.start(
                pooler.unprivileged(program.get().toString(), ini.toString()), pooler.directory.resolve("log"));
        // It may be set up to refuse the driver, so only its port can tell that it is ready.
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(() -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), pooler.port)) {
                return socket.isConnected();
            }
        });
        return pooler;
    }

    public static Database mySql() {
        Optional<Path> daemon = Machine.findIn("mysql", "mysqld");
        Machine.require(daemon.isPresent() || Machine.hasDocker(), "MySQL");
        Database db = new Database(
                "jdbc:mysql://127.0.0.1:%d/ids?user=root&createDatabaseIfNotExist=true&connectTimeout=5000"
                        + "&sslMode=DISABLED&allowPublicKeyRetrieval=true",
                "KILL");
        if (daemon.isEmpty()) {
            return db.inContainer("mysql:8.4", 3306, Map.of("MYSQL_ALLOW_EMPTY_PASSWORD", "1"));
        }
        // The program may be in root's home, which no other user can enter, and this server does run as root if told.
        List<String> small = List.of(
                daemon.get().toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + db.directory + "/data",
                "--innodb-buffer-pool-size=16M",
                "--innodb-redo-log-capacity=8M",
                "--performance-schema=OFF",
                "--skip-log-bin");
        Machine.run(Stream.concat(small.stream(), Stream.of("--initialize-insecure"))
                .toList());
        db.command = Stream.concat(
                        small.stream(),
                        Stream.of(
                                "--mysqlx=OFF",
                                "--secure-file-priv=NULL",
                                "--bind-address=127.0.0.1",
                                "--port=" + db.port,
                                "--socket=" + db.directory + "/socket"))
                .toList();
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
                "--max-user-connections=1000",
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

    /** These servers refuse to run as root. */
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

    /** Dumps this PostgreSQL database. The result restores the dump over what is there. */
    public Runnable backUp() {
        String dump = directory.resolve("dump").toString();
        String database = "--dbname=host=127.0.0.1 user=postgres dbname=postgres port=" + port;
        Machine.run(List.of(ownProgram("pg_dump"), database, "--format=custom", "--file=" + dump));
        return () -> Machine.run(List.of(ownProgram("pg_restore"), database, "--clean", "--single-transaction", dump));
    }

    /** A tool of another version may refuse this server. */
    private String ownProgram(String name) {
        return programs == null ? postgresProgram(name) : programs.resolve(name).toString();
    }

    public static String postgresProgram(String name) {
        return Machine.unchecked(() ->
                        Machine.find("initdb", postgresFolders()).orElseThrow().toRealPath())
                .resolveSibling(name)
                .toString();
    }

    /** Restarts the server with a clock of its own. The result sets that clock's offset in seconds. */
    public IntConsumer withOwnClock() {
        Path file = directory.resolve("clock");
        IntConsumer offset = seconds -> Machine.unchecked(() -> Files.move(
                Files.writeString(directory.resolve("next"), "%+d".formatted(seconds)),
                file,
                StandardCopyOption.ATOMIC_MOVE));
        offset.accept(0);
        crash();
        command = unprivileged(Stream.concat(
                        Machine.withClockFrom(file).stream(), command.stream().dropWhile(word -> !word.contains("/")))
                .toArray(String[]::new));
        start();
        return offset;
    }

    public int port() {
        return port;
    }

    public String url() {
        return url(port);
    }

    /** The address of a PostgreSQL server for R2DBC. */
    public String r2dbcUrl() {
        return "r2dbc:postgresql://postgres@127.0.0.1:" + port + "/postgres";
    }

    public String url(int throughPort) {
        return urlFormat.replace("%d", "" + throughPort);
    }

    /** Runs statements as the administrator, each on a connection of its own. */
    public JdbcTemplate sql() {
        return new JdbcTemplate(new DriverManagerDataSource(url()));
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
