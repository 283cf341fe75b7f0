package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Lists the pool: who holds which worker ID, and until when. */
@Endpoint(id = "snowflakeworkers")
class WorkersEndpoint {

    private final Monitored monitored;

    WorkersEndpoint(Monitored monitored) {
        this.monitored = monitored;
    }

    @ReadOperation
    public @Nullable Map<String, Object> workers() {
        return workersOf(Generators.DEFAULT);
    }

    @ReadOperation
    public @Nullable Map<String, Object> workersOf(@Selector String generator) {
        SnowflakeGenerator found = monitored.generators().get(generator);
        return found == null ? null : workers(found);
    }

    private static Map<String, Object> workers(SnowflakeGenerator generator) {
        try {
            List<Map<String, Object>> workers =
                    generator.workers().stream().map(WorkersEndpoint::describe).toList();
            return Map.of("store", workers.isEmpty() ? "none" : "ok", "workers", workers);
        } catch (IdGenerationException e) {
            return Map.of("store", "failing", "storeFailure", String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, Object> describe(WorkerStatus worker) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("workerId", worker.workerId());
        fields.put("state", worker.state().name().toLowerCase(Locale.ROOT));
        Optional.ofNullable(worker.mark()).ifPresent(mark -> fields.put("mark", mark.toString()));
        Optional.ofNullable(worker.holder()).ifPresent(holder -> fields.put("holder", holder));
        return fields;
    }
}
