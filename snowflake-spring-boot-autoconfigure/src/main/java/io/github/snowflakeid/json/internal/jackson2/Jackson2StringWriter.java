package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.TypedIds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Lets Jackson 2 write a value as it would, except that each {@code long} in it becomes a string. */
public final class Jackson2StringWriter extends JsonSerializer<Object> implements ContextualSerializer {

    private final @Nullable BeanProperty property;
    private final Map<Class<?>, JsonSerializer<Object>> usual = new ConcurrentHashMap<>();
    private final boolean ownFormat;

    public Jackson2StringWriter() {
        this(null);
    }

    private Jackson2StringWriter(@Nullable BeanProperty property) {
        this.property = property;
        JsonFormat format = property == null ? null : property.getAnnotation(JsonFormat.class);
        this.ownFormat = format != null && format.shape() != JsonFormat.Shape.STRING;
    }

    /** This writer meets a {@link PublicId} only on a mapper that lacks the module, and must not show the raw ID. */
    @Override
    public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property) {
        return property != null && property.getAnnotation(PublicId.class) != null
                ? new Jackson2PublicId.Writer()
                : new Jackson2StringWriter(property);
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider context) throws IOException {
        usual(value, context).serialize(value, quoting(out), context);
    }

    @Override
    public void serializeWithType(Object value, JsonGenerator out, SerializerProvider context, TypeSerializer types)
            throws IOException {
        usual(value, context).serializeWithType(value, quoting(out), context, types);
    }

    @Override
    public boolean isEmpty(SerializerProvider context, @Nullable Object value) {
        try {
            return value == null || usual(value, context).isEmpty(context, value);
        } catch (JsonMappingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) throws JsonMappingException {
        if ((!ownFormat && (type.hasRawClass(long.class) || type.hasRawClass(Long.class)))
                || (type.isRecordType() && TypedIds.of(type.getRawClass()) != null)) {
            visitor.expectStringFormat(type);
        } else {
            visitor.getProvider().findPrimaryPropertySerializer(type, property).acceptJsonFormatVisitor(visitor, type);
        }
    }

    private JsonGenerator quoting(JsonGenerator out) {
        return ownFormat ? out : new Quoting(out, Long::toString);
    }

    /** The value's class can differ from the declared one altogether, as when Kotlin's module boxes a value class. */
    private JsonSerializer<Object> usual(Object value, SerializerProvider context) throws JsonMappingException {
        JsonSerializer<Object> serializer = usual.get(value.getClass());
        if (serializer == null) {
            JavaType type = property != null && property.getType().getRawClass().isInstance(value)
                    ? context.constructSpecializedType(property.getType(), value.getClass())
                    : context.constructType(value.getClass());
            serializer = context.findPrimaryPropertySerializer(type, property);
            if (serializer instanceof Jackson2StringWriter) {
                // The annotation is on the value's own type.
                serializer = new Jackson2TypedId.Writer(null);
            }
            usual.put(value.getClass(), serializer);
        }
        return serializer;
    }

    /** Writes a text in place of each {@code long}. */
    static final class Quoting extends JsonGeneratorDelegate {
        private final LongFunction<String> text;

        Quoting(JsonGenerator out, LongFunction<String> text) {
            super(out, false);
            this.text = text;
        }

        @Override
        public void writeNumber(long id) throws IOException {
            writeString(text.apply(id));
        }

        @Override
        public void writeArray(long[] ids, int offset, int length) throws IOException {
            writeStartArray(ids, length);
            for (int i = 0; i < length; i++) {
                writeNumber(ids[offset + i]);
            }
            writeEndArray();
        }
    }
}
