package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.run.Platform;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Lists the pool on a thread of its own, so that a store that hangs holds neither the caller nor many threads. */
final class PoolListing {

    private static final long LIMIT_SECONDS = 5;

    private final Platform platform;
    private final ClaimProtocol protocol;
    private final String storeName;
    private @Nullable Future<List<WorkerStatus>> latest;

    PoolListing(Platform platform, ClaimProtocol protocol, String storeName) {
        this.platform = platform;
        this.protocol = protocol;
        this.storeName = storeName;
    }

    List<WorkerStatus> read() {
        try {
            return underWay().get(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw SharedWindows.describe(Objects.requireNonNullElse(e.getCause(), e), storeName);
        } catch (TimeoutException e) {
            throw new WorkerUnavailableException(
                    "No answer from " + storeName + " in " + LIMIT_SECONDS + " s.", "Check the store.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WorkerUnavailableException("Listing the pool was interrupted.", "Ask again.", e);
        }
    }

    private synchronized Future<List<WorkerStatus>> underWay() {
        if (latest == null || latest.isDone()) {
            latest = platform.call("snowflake-workers", protocol::workers);
        }
        return latest;
    }
}
