package io.github.snowflakeid.counter;

import java.util.Optional;

/** A counter's state at one moment. Later releases may add methods, so do not implement it. */
public interface CounterStatus {

    /** {@return how many numbers this instance has issued} */
    long issued();

    /** {@return how many numbers of the present period are reserved and not yet issued} */
    long inHand();

    /** {@return how many calls were refused} */
    long refusals();

    /** {@return how many attempts to use the store failed} */
    long storeFailures();

    /** {@return how often the store was found to have lost a reservation} */
    long storeLosses();

    /** {@return why the latest attempt to use the store failed, if it did} */
    Optional<String> storeFailure();

    /** {@return why a call made now would be refused, if it would} */
    Optional<String> refusal();
}
