package io.github.snowflakeid;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Hidden behind its interface so that it can gain fields. */
record Status(
        int datacenterId,
        OptionalInt workerId,
        Optional<String> refusal,
        Optional<String> storeFailure,
        Duration lead,
        Duration reservationRemaining,
        Duration layoutRemaining,
        long issued,
        Map<String, Long> refusals,
        long clockStepsBack,
        long storeFailures,
        long workerChanges)
        implements GeneratorStatus {}
