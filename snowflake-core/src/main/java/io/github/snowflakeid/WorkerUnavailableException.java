package io.github.snowflakeid;

import org.jspecify.annotations.Nullable;

/** The generator holds no worker ID for the present time: its store failed, the pool is full, or it was closed. */
public final class WorkerUnavailableException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    /**
     * Creates a refusal.
     *
     * @param message what happened and what to do
     */
    public WorkerUnavailableException(String message) {
        super(message);
    }

    /**
     * Creates a refusal with a cause.
     *
     * @param message what happened and what to do
     * @param cause the store's failure, if any
     */
    public WorkerUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /**
     * Creates a refusal whose two parts a failure report shows apart.
     *
     * @param problem what happened
     * @param fix what to do
     * @param cause the failure behind it, if any
     */
    public WorkerUnavailableException(String problem, String fix, @Nullable Throwable cause) {
        super(problem, fix, cause);
    }
}
