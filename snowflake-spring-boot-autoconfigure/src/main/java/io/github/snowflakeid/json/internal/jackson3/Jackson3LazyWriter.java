package io.github.snowflakeid.json.internal.jackson3;

import io.github.snowflakeid.json.internal.model.LazyIds;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.util.NameTransformer;

/** Applies {@link LazyIds} to what the Hibernate module of Jackson 3 writes. */
final class Jackson3LazyWriter extends ValueSerializer<Object> {
    private final ValueSerializer<Object> usual;
    private final LazyIds key;

    @SuppressWarnings("unchecked")
    Jackson3LazyWriter(ValueSerializer<?> usual, LazyIds key) {
        this.usual = (ValueSerializer<Object>) usual;
        this.key = key;
    }

    @Override
    public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
        return new Jackson3LazyWriter(context.handlePrimaryContextualization(usual, property), key);
    }

    @Override
    public ValueSerializer<Object> unwrappingSerializer(NameTransformer names) {
        return new Jackson3LazyWriter(usual.unwrappingSerializer(names), key);
    }

    @Override
    public boolean isUnwrappingSerializer() {
        return usual.isUnwrappingSerializer();
    }

    @Override
    public boolean isEmpty(SerializationContext context, Object proxy) {
        return usual.isEmpty(context, proxy);
    }

    @Override
    public void serialize(Object proxy, JsonGenerator out, SerializationContext context) {
        usual.serialize(proxy, filter(proxy, out), context);
    }

    @Override
    public void serializeWithType(Object proxy, JsonGenerator out, SerializationContext context, TypeSerializer types) {
        usual.serializeWithType(proxy, filter(proxy, out), context, types);
    }

    private JsonGenerator filter(Object proxy, JsonGenerator out) {
        return key.appliesTo(proxy) ? new Jackson3StringWriter.Quoting(out, key.text()) : out;
    }
}
