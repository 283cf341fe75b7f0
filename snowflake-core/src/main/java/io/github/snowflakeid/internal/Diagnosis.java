package io.github.snowflakeid.internal;

import io.github.snowflakeid.WorkerUnavailableException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a store's failure into an exception that names the fix. A store lists its cases as the rows of a table, and the
 * first row whose test holds decides. A permanent failure is one that waiting cannot cure, so it stops start-up at once.
 */
public final class Diagnosis {

    /** The advice for a failure that no row knows. It does not guess. */
    public static final String UNKNOWN = "Remove the cause that this message names. The call is tried again.";

    private final String problem;
    private final @Nullable Throwable cause;
    private @Nullable RuntimeException found;

    /** The problem says what happened, for each row that does not say so itself. */
    public Diagnosis(String problem, @Nullable Throwable cause) {
        this.problem = problem;
        this.cause = cause;
    }

    public Diagnosis permanentIf(boolean test, String fix) {
        return permanentIf(test, problem, fix);
    }

    public Diagnosis permanentIf(boolean test, String ownProblem, String fix) {
        if (test && found == null) {
            found = new SettingException(ownProblem, fix);
            found.initCause(cause);
        }
        return this;
    }

    public Diagnosis temporaryIf(boolean test, String fix) {
        if (test && found == null) {
            found = new WorkerUnavailableException(problem, fix, cause);
        }
        return this;
    }

    /** The exception of the first row that held, if one did. */
    public Optional<RuntimeException> found() {
        return Optional.ofNullable(found);
    }

    /** Ends the table. A failure that no row knows counts as temporary. */
    public RuntimeException otherwise(String fix) {
        return otherwise(problem, fix);
    }

    public RuntimeException otherwise(String ownProblem, String fix) {
        return found != null ? found : new WorkerUnavailableException(ownProblem, fix, cause);
    }
}
