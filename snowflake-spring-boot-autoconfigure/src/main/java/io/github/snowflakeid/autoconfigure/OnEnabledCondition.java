package io.github.snowflakeid.autoconfigure;

import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** {@code @ConditionalOnProperty} would take "true " or an empty value for false. */
final class OnEnabledCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return new SettingsReader(context.getEnvironment()).isEnabled();
    }
}
