package io.github.snowflakeid;

import io.github.snowflakeid.internal.Messages;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** No ID can be issued safely now. The message says why and what to do; later calls succeed once the cause is gone. */
public class IdGenerationException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** What happened, where the message has two parts. */
    private final @Nullable String problem;

    /** What to do, where the message has two parts. */
    private final @Nullable String fix;

    /**
     * Creates a refusal.
     *
     * @param message what happened and what to do
     */
    public IdGenerationException(String message) {
        super(message);
        problem = null;
        fix = null;
    }

    /**
     * Creates a refusal with a cause.
     *
     * @param message what happened and what to do
     * @param cause the failure behind it, if any
     */
    public IdGenerationException(String message, @Nullable Throwable cause) {
        super(message, cause);
        problem = null;
        fix = null;
    }

    /**
     * Creates a refusal whose two parts a failure report shows apart.
     *
     * @param problem what happened
     * @param fix what to do
     * @param cause the failure behind it, if any
     */
    public IdGenerationException(String problem, String fix, @Nullable Throwable cause) {
        super(Messages.of(problem, fix), cause);
        this.problem = problem;
        this.fix = fix;
    }

    /** {@return what happened} It is the whole message unless a fix was given apart. */
    public final String problem() {
        return problem != null ? problem : String.valueOf(getMessage());
    }

    /** {@return what to do, if that was given apart} */
    public final Optional<String> fix() {
        return Optional.ofNullable(fix);
    }
}
