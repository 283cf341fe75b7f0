package io.github.snowflakeid.internal.run;

import io.github.snowflakeid.WorkerUnavailableException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store's client that the library made, and so may replace. It is opened on first use, closed for a checkpoint and
 * whenever it cannot recover by itself, and opened again by the next use.
 */
public final class OwnClient<T> implements Checkpoints.Member, AutoCloseable {

    private final Supplier<T> opener;
    private final Consumer<T> closer;

    private @Nullable T client;
    private boolean suspended;
    private boolean closed;

    private OwnClient(Supplier<T> opener, Consumer<T> closer) {
        this.opener = opener;
        this.closer = closer;
    }

    /** Both steps must have a limit. The closer returns once the client's sockets are closed. */
    public static <T> OwnClient<T> of(Supplier<T> opener, Consumer<T> closer) {
        OwnClient<T> own = new OwnClient<>(opener, closer);
        Checkpoints.join(Checkpoints.Stage.CLIENTS, own);
        return own;
    }

    public synchronized T get() {
        if (closed) {
            throw new WorkerUnavailableException("The store is closed.", "Close it after all that use it.", null);
        }
        if (suspended) {
            throw new WorkerUnavailableException(
                    "The store is closed for a checkpoint of this JVM.", "Wait for the restore.", null);
        }
        if (client == null) {
            client = opener.get();
        }
        return client;
    }

    /** Closes this client, unless it has been replaced already. */
    public synchronized void discard(@Nullable T stale) {
        if (stale != null && stale == client) {
            client = null;
            closer.accept(stale);
        }
    }

    @Override
    public synchronized void suspend() {
        suspended = true;
        discard(client);
    }

    @Override
    public synchronized void resume() {
        suspended = false;
    }

    @Override
    public synchronized void close() {
        closed = true;
        discard(client);
    }
}
