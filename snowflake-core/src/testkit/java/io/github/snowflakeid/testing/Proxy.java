package io.github.snowflakeid.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** A loopback TCP relay that can swallow or cut its traffic. */
public final class Proxy implements AutoCloseable {

    private final ServerSocket server =
            Machine.unchecked(() -> new ServerSocket(Machine.freePort(), 200, InetAddress.getLoopbackAddress()));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Trigger> trigger = new AtomicReference<>();
    private volatile boolean swallowing;

    public Proxy(int target) {
        daemon(() -> {
            while (!server.isClosed()) {
                Socket client = server.accept();
                sockets.add(client);
                try {
                    Socket upstream = new Socket(InetAddress.getLoopbackAddress(), target);
                    sockets.add(upstream);
                    daemon(() -> relay(client, upstream));
                    daemon(() -> relay(upstream, client));
                } catch (IOException down) {
                    close(client);
                }
            }
        });
    }

    public int port() {
        return server.getLocalPort();
    }

    public int openSockets() {
        return sockets.size();
    }

    /** Connections stay open, and nothing arrives. */
    public void blackHole() {
        swallowing = true;
    }

    /** Connections that lost bytes are beyond repair, so they are cut. */
    public void heal() {
        swallowing = false;
        cut();
    }

    /** Runs the action once, when this text arrives and before it is passed on. */
    public void before(String text, Runnable action) {
        trigger.set(new Trigger(text, action));
    }

    public void cut() {
        sockets.forEach(this::close);
    }

    private void relay(Socket from, Socket to) throws IOException {
        try {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16_384];
            for (int n; (n = from.getInputStream().read(buffer)) >= 0; ) {
                if (!swallowing) {
                    Trigger armed = trigger.get();
                    if (armed != null
                            && new String(buffer, 0, n, StandardCharsets.ISO_8859_1).contains(armed.text())
                            && trigger.compareAndSet(armed, null)) {
                        armed.action().run();
                    }
                    to.getOutputStream().write(buffer, 0, n);
                }
            }
        } finally {
            close(from);
            close(to);
        }
    }

    private void close(Socket socket) {
        sockets.remove(socket);
        Machine.unchecked(() -> {
            socket.close();
            return null;
        });
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
    }

    private static void daemon(Io task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (IOException closed) {
                        // The way that every one of these threads ends.
                    }
                },
                "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private record Trigger(String text, Runnable action) {}

    private interface Io {
        void run() throws IOException;
    }
}
