package io.github.snowflakeid.autoconfigure.series;

import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches if {@code snowflake.series} has an entry. */
final class OnSeriesCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return !Counters.SERIES.names(context.getEnvironment()).isEmpty();
    }
}
