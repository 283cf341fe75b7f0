package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.GeneratorStatus;
import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.IdParts;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Shows the state of generators, counters and series, and decodes IDs. */
@Endpoint(id = "snowflake")
class SnowflakeEndpoint {

    private final Monitored monitored;

    SnowflakeEndpoint(Monitored monitored) {
        this.monitored = monitored;
    }

    @ReadOperation
    public @Nullable Map<String, Object> state() {
        Map<String, Object> state =
                monitored.report(monitored.generators(), SnowflakeEndpoint::state, monitored.counters());
        Map<String, Object> series = new LinkedHashMap<>();
        monitored.series().forEach((name, each) -> series.put(name, each.describe()));
        if (!series.isEmpty()) {
            state.put("series", series);
        }
        return state.isEmpty() ? null : state;
    }

    @ReadOperation
    public @Nullable Map<String, Object> decode(@Selector String id) {
        return decodeOf(Generators.DEFAULT, id);
    }

    @ReadOperation
    public @Nullable Map<String, Object> decodeOf(@Selector String generator, @Selector String id) {
        SnowflakeGenerator found = monitored.generators().get(generator);
        try {
            return found == null ? null : decode(found.layout(), id);
        } catch (IllegalArgumentException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), "Not a decimal or base 32 ID of this layout", e);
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
        // No decimal ID is written with a leading zero, so 13 digits that have one are base 32.
        boolean decimal = text.matches("[0-9]*") && !(text.length() == 13 && text.startsWith("0"));
        long id = (decimal ? IdFormat.DECIMAL : IdFormat.BASE32).parse(text);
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
