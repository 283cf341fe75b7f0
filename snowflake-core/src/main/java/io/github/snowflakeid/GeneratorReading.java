package io.github.snowflakeid;

import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Issuer;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A reading of a generator. It is hidden behind its interface so that it can gain fields. */
record GeneratorReading(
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
        long storeLosses,
        long workerChanges)
        implements GeneratorStatus {

    static GeneratorReading of(Settings settings, Issuer issuer) {
        WindowSource source = issuer.source();
        Bits bits = settings.bits();
        IdGenerationException refusal = issuer.refusal();
        Window window = source.window();
        long earliest = bits.startOf(issuer.earliestTick(window));
        long now = settings.clock().millis();
        long next = Math.max(now, earliest);
        return new GeneratorReading(
                settings.datacenterId(),
                window.node() < 0 ? OptionalInt.empty() : OptionalInt.of(bits.workerOf(window.node())),
                Optional.ofNullable(refusal).map(Throwable::getMessage),
                Optional.ofNullable(source.failure()).map(Throwable::getMessage),
                Duration.ofMillis(next - now),
                Duration.ofMillis(Math.max(0, bits.startOf(window.lastTick() + 1) - next)),
                Duration.ofMillis(Math.max(0, bits.startOf(bits.lastTick() + 1) - now)),
                issuer.issued(),
                issuer.refusals(),
                issuer.clockStepsBack(),
                source.failures(),
                source.losses(),
                source.workerChanges());
    }
}
