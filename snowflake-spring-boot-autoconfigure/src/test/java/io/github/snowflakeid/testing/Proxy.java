package io.github.snowflakeid.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback TCP relay that can swallow or cut its traffic. */
public final class Proxy implements AutoCloseable {

    private final ServerSocket server =
            Machine.unchecked(() -> new ServerSocket(Machine.freePort(), 200, InetAddress.getLoopbackAddress()));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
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

    public void cut() {
        sockets.forEach(this::close);
    }

    private void relay(Socket from, Socket to) throws IOException {
        try {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16_384];
            for (int n; (n = from.getInputStream().read(buffer)) >= 0; ) {
                if (!swallowing) {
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

    private interface Io {
        void run() throws IOException;
    }
}
