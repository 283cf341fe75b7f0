package io.github.snowflakeid.worker.kubernetes;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The JDK's client, which has no {@code close()} before Java 21. */
final class ClosableHttpClient {
    private static final long LIMIT_MILLIS = 4_000;

    private final HttpClient client;

    /** A request that is under way when an old client ends would never time out, so closing waits for it. */
    private final ReadWriteLock requests = new ReentrantReadWriteLock();

    private volatile boolean closed;

    ClosableHttpClient(HttpClient client) {
        this.client = client;
    }

    HttpResponse<byte[]> send(HttpRequest request, HttpResponse.BodyHandler<byte[]> body)
            throws IOException, InterruptedException {
        requests.readLock().lockInterruptibly();
        try {
            if (closed) {
                throw new IOException("The client was closed");
            }
            return client.send(request, body);
        } finally {
            requests.readLock().unlock();
        }
    }

    void close() {
        closed = true;
        try {
            if (requests.writeLock().tryLock(LIMIT_MILLIS, TimeUnit.MILLISECONDS)) {
                requests.writeLock().unlock();
                end();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            throw new IllegalStateException("The HTTP client for Kubernetes did not close.", e);
        }
    }

    private void end() throws Exception {
        if (client instanceof AutoCloseable closeable) {
            closeable.close();
            return;
        }
        // On Java 17 to 20, the client's thread closes its selector and every connection when it is interrupted.
        String name = client.toString().replaceFirst(".*\\((\\d+)\\)", "HttpClient-$1-SelectorManager");
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals(name)) {
                thread.interrupt();
                thread.join(LIMIT_MILLIS);
            }
        }
    }
}
