package io.github.snowflakeid.autoconfigure.actuate;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Turns a public ID into its key and time, and back. It undoes the hiding, so exposing it does not yet open it. */
@Endpoint(id = "snowflakepublicids", defaultAccess = Access.NONE)
class PublicIdsEndpoint {

    private final PublicIds publicIds;
    private final ObjectProvider<IdLayout> layout;
    private final Monitored monitored;

    PublicIdsEndpoint(PublicIds publicIds, ObjectProvider<IdLayout> layout, Monitored monitored) {
        this.publicIds = publicIds;
        this.layout = layout;
        this.monitored = monitored;
    }

    @ReadOperation
    public Map<String, Object> decode(@Selector String publicId) {
        String prefix = publicId.substring(0, Math.max(0, publicId.indexOf('_')));
        try {
            return describe(publicId, publicIds.decode(prefix, publicId));
        } catch (IllegalArgumentException e) {
            throw refusal("This is not a public ID of this application. Check that it is whole, and its case.", e);
        }
    }

    @ReadOperation
    public Map<String, Object> encode(@Selector String prefix, @Selector String id) {
        try {
            long key = IdFormat.DECIMAL.parse(id);
            return describe(publicIds.encode(prefix, key), key);
        } catch (IllegalArgumentException e) {
            throw refusal("Give a prefix of 1 to 16 of a-z and 0-9, and then a decimal ID.", e);
        }
    }

    /** An ID does not say which generator made it, so each named generator's reading of the time is listed too. */
    private Map<String, Object> describe(String publicId, long id) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("publicId", publicId);
        fields.put("id", Long.toString(id));
        Optional.ofNullable(layout.getIfUnique())
                .flatMap(unnamed -> timestamp(unnamed, id))
                .ifPresent(time -> fields.put("timestamp", time));
        Map<String, Object> named = new LinkedHashMap<>();
        monitored
                .generators()
                .forEach((name, generator) -> timestamp(generator.layout(), id)
                        .ifPresent(time -> named.put(name, Map.of("timestamp", time))));
        named.remove(Generators.DEFAULT);
        if (!named.isEmpty()) {
            fields.put("generators", named);
        }
        return fields;
    }

    private static Optional<String> timestamp(IdLayout layout, long id) {
        try {
            return Optional.of(layout.decode(id).timestamp().toString());
        } catch (IllegalArgumentException tooWideForThisLayout) {
            return Optional.empty();
        }
    }

    private static InvalidEndpointRequestException refusal(String reason, IllegalArgumentException cause) {
        return new InvalidEndpointRequestException(reason, reason, cause);
    }
}
