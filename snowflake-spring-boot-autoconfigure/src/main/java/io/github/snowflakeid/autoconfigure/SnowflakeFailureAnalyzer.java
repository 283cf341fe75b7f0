package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;

/** Turns a start-up failure of ours into Boot's report. */
final class SnowflakeFailureAnalyzer implements FailureAnalyzer, Ordered {

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        for (Throwable cause : Causes.of(failure).toList()) {
            if (cause instanceof SettingException setting) {
                return new FailureAnalysis(setting.problem(), setting.fix(), cause);
            }
            if (cause instanceof IdGenerationException refusal) {
                return new FailureAnalysis(refusal.problem(), refusal.fix().orElse(null), cause);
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
