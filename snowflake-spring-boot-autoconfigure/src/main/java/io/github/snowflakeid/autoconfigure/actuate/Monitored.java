package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeGenerator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;

/** The generator to report on. There is none where a test has replaced it with a mock, or several compete. */
final class Monitored {

    private Monitored() {}

    static Optional<SnowflakeGenerator> among(ObjectProvider<IdGenerator> generators) {
        return Optional.ofNullable(generators.getIfUnique() instanceof SnowflakeGenerator ours ? ours : null);
    }

    /** The state as health and the endpoint show it. It holds no secret. */
    static Map<String, Object> describe(GeneratorStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("datacenterId", status.datacenterId());
        status.workerId().ifPresent(worker -> details.put("workerId", worker));
        details.put("leadMillis", status.lead().toMillis());
        details.put("reservationRemainingMillis", status.reservationRemaining().toMillis());
        details.put("store", status.storeFailure().isPresent() ? "failing" : "ok");
        status.storeFailure().ifPresent(failure -> details.put("storeFailure", failure));
        status.refusal().ifPresent(refusal -> details.put("refusal", refusal));
        return details;
    }
}
