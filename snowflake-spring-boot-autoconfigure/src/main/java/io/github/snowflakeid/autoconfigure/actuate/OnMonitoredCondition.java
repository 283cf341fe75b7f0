package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;

/** Matches when there is something to report on. */
final class OnMonitoredCondition extends AnyNestedCondition {

    OnMonitoredCondition() {
        super(ConfigurationPhase.REGISTER_BEAN);
    }

    @ConditionalOnBean(SnowflakeGenerator.class)
    static final class Generator {}

    @ConditionalOnBean(IdCounter.class)
    static final class Counter {}
}
