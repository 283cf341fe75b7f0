package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;

/** Turns a start-up failure of ours into Boot's report. Each message already holds its problem and its fix. */
final class SnowflakeFailureAnalyzer implements FailureAnalyzer, Ordered {

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 100; depth++, cause = cause.getCause()) {
            if (cause instanceof SettingException || cause instanceof IdGenerationException) {
                String message = String.valueOf(cause.getMessage());
                return new FailureAnalysis(Messages.problem(message), Messages.fix(message), cause);
            }
        }
        return null;
    }

    /** Ahead of the analyzers that would explain only a wrapper or a root cause. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }
}
