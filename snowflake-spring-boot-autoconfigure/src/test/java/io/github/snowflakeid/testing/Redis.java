package io.github.snowflakeid.testing;

import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A real Redis server on loopback, in a temporary directory. It keeps nothing on disk unless an option says so. */
public final class Redis implements AutoCloseable {

    private final Path directory = Machine.temporaryDirectory("redis");
    private final int port = Machine.freePort();
    private final List<String> command = new ArrayList<>();
    private Process server;

    private Redis() {}

    /** Starts a server with these further options, such as {@code "--appendonly", "yes"}. */
    public static Redis start(String... options) {
        return new Redis().launch(program(), List.of(), options);
    }

    public static Redis valkey(String... options) {
        Optional<Path> program = Machine.findIn("valkey", "valkey-server");
        Machine.require(program.isPresent(), "Valkey");
        return new Redis().launch(program.get(), List.of(), options);
    }

    /** A cluster of one node, which owns every slot. */
    public static Redis cluster() {
        Redis redis = start(
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                "" + Machine.freePort(),
                "--cluster-announce-ip",
                "127.0.0.1");
        redis.send("CLUSTER ADDSLOTSRANGE 0 16383");
        redis.awaitReply("CLUSTER INFO", "cluster_state:ok");
        return redis;
    }

    /** A Sentinel that watches the master under the name {@code main}, and decides alone. */
    public static Redis sentinel(Redis master) {
        Path program = program();
        Redis redis = new Redis();
        Path file = Machine.unchecked(() -> Files.writeString(
                redis.directory.resolve("sentinel.conf"),
                "sentinel monitor main 127.0.0.1 " + master.port + " 1\nsentinel down-after-milliseconds main 2000\n"
                        + "sentinel failover-timeout main 10000\n"));
        return redis.launch(program, List.of(file.toString(), "--sentinel"));
    }

    private static Path program() {
        Optional<Path> program = Machine.find("redis-server");
        Machine.require(program.isPresent(), "Redis");
        return program.get();
    }

    private Redis launch(Path program, List<String> first, String... options) {
        command.add(program.toString());
        command.addAll(first);
        command.addAll(List.of("--bind", "127.0.0.1", "--port", "" + port));
        if (first.isEmpty()) {
            command.addAll(List.of("--save", ""));
        }
        command.addAll(List.of(options));
        restart();
        return this;
    }

    /** Sends one inline command, and returns the reply as it is on the wire. */
    public String send(String line) {
        return Machine.unchecked(() -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.setSoTimeout(20_000);
                socket.getOutputStream().write((line + "\r\n").getBytes(StandardCharsets.US_ASCII));
                socket.shutdownOutput();
                return new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
            }
        });
    }

    public void awaitReply(String line, String part) {
        await(line + " gives " + part)
                .atMost(Duration.ofSeconds(90))
                .until(() -> send(line).contains(part));
    }

    public int port() {
        return port;
    }

    /** The settings that point Boot's client at this server. */
    public String[] springProperties() {
        return new String[] {"spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port};
    }

    /** Kills the server if it runs, and starts it on the same port and directory. */
    public void restart() {
        kill();
        server = Machine.start(command, directory.resolve("redis.log"));
        try {
            await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(this::answers);
        } catch (RuntimeException e) {
            kill();
            throw e;
        }
    }

    /** Saves a snapshot file. The result kills the server, and starts it on that file. */
    public Runnable backUp() {
        send("SAVE");
        Path file = directory.resolve("dump.rdb");
        byte[] saved = Machine.unchecked(() -> Files.readAllBytes(file));
        return () -> {
            kill();
            Machine.unchecked(() -> Files.write(file, saved));
            restart();
        };
    }

    public void kill() {
        if (server != null) {
            Machine.kill(server);
        }
    }

    private boolean answers() throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(5_000);
            socket.getOutputStream().write("PING\r\n".getBytes(StandardCharsets.US_ASCII));
            String reply = new String(socket.getInputStream().readNBytes(5), StandardCharsets.US_ASCII);
            return reply.equals("+PONG") || reply.equals("-NOAU");
        }
    }

    @Override
    public void close() {
        kill();
        Machine.delete(directory);
    }
}
