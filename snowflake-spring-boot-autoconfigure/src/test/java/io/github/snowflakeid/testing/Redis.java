package io.github.snowflakeid.testing;

import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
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
        Optional<Path> program = Machine.find("redis-server");
        Machine.require(program.isPresent(), "Redis");
        Redis redis = new Redis();
        redis.command.addAll(
                List.of(program.get().toString(), "--bind", "127.0.0.1", "--port", "" + redis.port, "--save", ""));
        redis.command.addAll(List.of(options));
        redis.restart();
        return redis;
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
