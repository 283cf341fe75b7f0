package io.github.snowflakeid.testing;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * For a store's test on a second server or driver. It leaves out the contract's tests that spend their time waiting for
 * the protocol's timers, since they make no call of the store that the others do not.
 */
public final class FurtherFlavour implements ExecutionCondition {

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return context.getTags().contains("protocol-timing")
                ? ConditionEvaluationResult.disabled("This store runs it on its first server and driver.")
                : ConditionEvaluationResult.enabled("It tests the store.");
    }
}
