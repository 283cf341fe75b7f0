package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import io.github.snowflakeid.json.internal.model.LazyIds;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Applies {@link LazyIds} to what the Hibernate module of Jackson 2 writes. */
final class Jackson2LazyWriter extends JsonSerializer<Object> implements ContextualSerializer {
    private final JsonSerializer<Object> usual;
    private final LazyIds key;

    @SuppressWarnings("unchecked")
    Jackson2LazyWriter(JsonSerializer<?> usual, LazyIds key) {
        this.usual = (JsonSerializer<Object>) usual;
        this.key = key;
    }

    @Override
    public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
            throws JsonMappingException {
        return new Jackson2LazyWriter(context.handlePrimaryContextualization(usual, property), key);
    }

    @Override
    public JsonSerializer<Object> unwrappingSerializer(NameTransformer names) {
        return new Jackson2LazyWriter(usual.unwrappingSerializer(names), key);
    }

    @Override
    public boolean isUnwrappingSerializer() {
        return usual.isUnwrappingSerializer();
    }

    @Override
    public boolean isEmpty(SerializerProvider context, Object proxy) {
        return usual.isEmpty(context, proxy);
    }

    @Override
    public void serialize(Object proxy, JsonGenerator out, SerializerProvider context) throws IOException {
        usual.serialize(proxy, filter(proxy, out), context);
    }

    @Override
    public void serializeWithType(Object proxy, JsonGenerator out, SerializerProvider context, TypeSerializer types)
            throws IOException {
        usual.serializeWithType(proxy, filter(proxy, out), context, types);
    }

    private JsonGenerator filter(Object proxy, JsonGenerator out) {
        return key.appliesTo(proxy) ? new Jackson2StringWriter.Quoting(out, key.text()) : out;
    }
}
