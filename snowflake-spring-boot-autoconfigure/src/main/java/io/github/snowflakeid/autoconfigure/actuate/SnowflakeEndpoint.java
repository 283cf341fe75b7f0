package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.SnowflakeGenerator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Shows the generator's state, and decodes IDs. */
@Endpoint(id = "snowflake")
class SnowflakeEndpoint {

    private final ObjectProvider<IdGenerator> generators;

    SnowflakeEndpoint(ObjectProvider<IdGenerator> generators) {
        this.generators = generators;
    }

    @ReadOperation
    public @Nullable Map<String, Object> state() {
        return Monitored.among(generators).map(SnowflakeEndpoint::state).orElse(null);
    }

    @ReadOperation
    public @Nullable Map<String, Object> decode(@Selector String id) {
        try {
            return Monitored.among(generators)
                    .map(generator -> decode(generator.layout(), id))
                    .orElse(null);
        } catch (IllegalArgumentException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), "Not a decimal ID of this layout", e);
        }
    }

    private static Map<String, Object> state(SnowflakeGenerator generator) {
        GeneratorStatus status = generator.status();
        Map<String, Object> state = Monitored.describe(status);
        state.put("layout", generator.layout().toString());
        state.put("exhaustedAt", generator.layout().exhaustedAt().toString());
        state.put("issued", status.issued());
        state.put("refusals", status.refusals());
        state.put("clockStepsBack", status.clockStepsBack());
        state.put("storeFailures", status.storeFailures());
        state.put("storeLosses", status.storeLosses());
        state.put("workerChanges", status.workerChanges());
        return state;
    }

    private static Map<String, Object> decode(IdLayout layout, String text) {
        long id = IdFormat.DECIMAL.parse(text);
        IdParts parts = layout.decode(id);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("id", Long.toString(id));
        fields.put("timestamp", parts.timestamp().toString());
        fields.put("datacenterId", parts.datacenterId());
        fields.put("workerId", parts.workerId());
        fields.put("sequence", parts.sequence());
        return fields;
    }
}
