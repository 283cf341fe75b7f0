package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.settings.TypedValues;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** {@code @ConditionalOnProperty} would take "true " or an empty value for false. */
final class OnEnabledCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return TypedValues.bind(
                context.getEnvironment(), "enabled", Bindable.of(Boolean.class), SnowflakeProperties.ENABLED);
    }
}
