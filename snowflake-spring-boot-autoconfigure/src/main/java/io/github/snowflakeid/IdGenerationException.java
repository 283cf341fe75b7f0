package io.github.snowflakeid;

import org.jspecify.annotations.Nullable;

/** No ID can be issued safely now. The message says why and what to do; later calls succeed once the cause is gone. */
public class IdGenerationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /**
     * Creates a refusal.
     *
     * @param message what happened and what to do
     */
    public IdGenerationException(String message) {
        super(message);
    }

    /**
     * Creates a refusal with a cause.
     *
     * @param message what happened and what to do
     * @param cause the failure behind it, if any
     */
    public IdGenerationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
