package io.github.snowflakeid.json.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** Writes public IDs with Jackson 2. */
public final class Jackson2PublicIdWriter extends JsonSerializer<Object> {

    private final PublicIdProperty property;

    /** A mapper without the module calls this, and gets a serializer that only fails. */
    public Jackson2PublicIdWriter() {
        this(PublicIdProperty.WITHOUT_MODULE);
    }

    Jackson2PublicIdWriter(PublicIdProperty property) {
        this.property = property;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider context) throws IOException {
        try {
            context.defaultSerializeValue(property.write(value), out);
        } catch (IllegalStateException e) {
            throw InvalidDefinitionException.from(out, e.getMessage(), context.constructType(value.getClass()));
        }
    }

    @Override
    public boolean isEmpty(SerializerProvider context, @Nullable Object value) {
        return ObjectUtils.isEmpty(value);
    }
}
