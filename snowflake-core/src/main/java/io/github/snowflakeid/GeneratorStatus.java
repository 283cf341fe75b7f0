package io.github.snowflakeid;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A generator's state at one moment, for health checks and metrics. */
public sealed interface GeneratorStatus permits GeneratorReading {

    /** {@return the datacenter ID} */
    int datacenterId();

    /** {@return the worker ID, or nothing while the generator is claiming a new one} */
    OptionalInt workerId();

    /** {@return why a call would be refused now, or nothing if it would be served} */
    Optional<String> refusal();

    /** {@return why the latest attempt to use the store failed, or nothing if it succeeded} */
    Optional<String> storeFailure();

    /** {@return how far the next ID's timestamp is ahead of the clock} */
    Duration lead();

    /** {@return how long IDs can be issued without another write to the store} */
    Duration reservationRemaining();

    /** {@return the time until the layout runs out} */
    Duration layoutRemaining();

    /** {@return how many IDs were issued} */
    long issued();

    /**
     * {@return how many calls were refused, by cause} The causes are {@code clock_moved_backwards},
     * {@code clock_out_of_range}, {@code clock_stalled}, {@code worker_unavailable} and {@code closed}.
     */
    Map<String, Long> refusals();

    /** {@return how often a call found the clock behind the IDs already issued} */
    long clockStepsBack();

    /** {@return how many attempts to use the store failed} */
    long storeFailures();

    /** {@return how often this generator found that its store had lost writes} */
    long storeLosses();

    /** {@return how often the worker ID changed} */
    long workerChanges();
}
