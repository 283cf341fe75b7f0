package io.github.snowflakeid.testing;

import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.mongodb.BlockingMongoStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.bson.Document;
import org.testcontainers.containers.GenericContainer;

/** A real, small mongod on loopback, in a temporary directory. */
public final class MongoServer implements StoreServer {

    public static final String DATABASE = "app";
    public static final String COLLECTION = "snowflake_worker";

    private final int port = Machine.freePort();
    private final List<String> command = new ArrayList<>();
    private Path directory;
    private Process process;
    private GenericContainer<?> container;
    private MongoClient client;

    /** Its client lasts as long as the process. */
    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String uri) {
            return BlockingMongoStore.of(MongoClients.create(uri).getDatabase(DATABASE), COLLECTION);
        }
    }

    /** Starts a standalone server. */
    public MongoServer() {
        this(false, List.of());
    }

    private MongoServer(boolean orContainer, List<String> options) {
        Optional<Path> program = Machine.findIn("mongodb", "mongod");
        Machine.require(program.isPresent() || (orContainer && Machine.hasDocker()), "MongoDB");
        if (program.isEmpty()) {
            container = Containers.start("mongo:8.0", 27017, port, Map.of());
            return;
        }
        directory = Machine.temporaryDirectory("mongodb");
        command.addAll(List.of(program.get().toString(), "--dbpath", directory.toString(), "--port", "" + port));
        command.addAll(List.of("--bind_ip", "127.0.0.1", "--nounixsocket", "--wiredTigerCacheSizeGB", "0.25"));
        command.addAll(List.of("--quiet", "--setParameter", "diagnosticDataCollectionEnabled=false"));
        command.addAll(options);
        start();
    }

    /** Starts a server with these further options, such as {@code "--auth"}. */
    public static MongoServer with(String... options) {
        return new MongoServer(false, List.of(options));
    }

    /** Starts a standalone server for tests that never crash it, in a container if there is no mongod. */
    public static MongoServer orContainer() {
        return new MongoServer(true, List.of());
    }

    /** The connection string, which names {@link #DATABASE}. */
    public String uri() {
        return address(port);
    }

    /** The settings that point Boot's client at this server, on both Boot lines. */
    public String[] springProperties() {
        return springProperties(uri());
    }

    public static String[] springProperties(String uri) {
        return new String[] {"spring.data.mongodb.uri=" + uri, "spring.mongodb.uri=" + uri};
    }

    /** A client of this one server, which is closed with it. */
    public synchronized MongoClient client() {
        if (client == null) {
            client = MongoClients.create(uri());
        }
        return client;
    }

    public MongoDatabase database() {
        return client().getDatabase(DATABASE);
    }

    public Document admin(String command) {
        return client().getDatabase("admin").runCommand(Document.parse(command));
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String address(int throughPort) {
        return "mongodb://127.0.0.1:" + throughPort + "/" + DATABASE;
    }

    @Override
    public Class<Opener> opener() {
        return Opener.class;
    }

    @Override
    public MarkStore store() {
        return BlockingMongoStore.of(database(), COLLECTION);
    }

    @Override
    public void crash() {
        Machine.kill(process);
    }

    @Override
    public void start() {
        process = Machine.start(command, directory.resolve("mongod.log"));
        try {
            await().atMost(Duration.ofSeconds(90))
                    .failFast("mongod ended", () -> !process.isAlive())
                    .ignoreExceptions()
                    .until(() -> admin("{ping: 1}").containsKey("ok"));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Starts an empty server at the same address. */
    public void buildAnew() {
        crash();
        client().close();
        client = null;
        Machine.delete(directory);
        Machine.unchecked(() -> Files.createDirectory(directory));
        start();
    }

    @Override
    public void wipe() {
        database().drop();
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
        if (container != null) {
            container.stop();
        } else {
            crash();
            Machine.delete(directory);
        }
    }
}
