package io.github.snowflakeid.json.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.exc.InvalidDefinitionException;

/** Writes public IDs with Jackson 3. */
public final class Jackson3PublicIdWriter extends ValueSerializer<Object> {

    private final PublicIdProperty property;

    /** A mapper without the module calls this, and gets a serializer that only fails. */
    public Jackson3PublicIdWriter() {
        this(PublicIdProperty.WITHOUT_MODULE);
    }

    Jackson3PublicIdWriter(PublicIdProperty property) {
        this.property = property;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
        try {
            context.writeValue(out, property.write(value));
        } catch (IllegalStateException e) {
            throw InvalidDefinitionException.from(out, e.getMessage(), context.constructType(value.getClass()));
        }
    }

    @Override
    public boolean isEmpty(SerializationContext context, @Nullable Object value) {
        return ObjectUtils.isEmpty(value);
    }
}
