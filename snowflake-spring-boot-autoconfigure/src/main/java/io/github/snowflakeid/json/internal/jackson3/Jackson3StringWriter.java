package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.TypedIds;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsontype.TypeSerializer;

/** Lets Jackson 3 write a value as it would, except that each {@code long} in it becomes a string. */
public final class Jackson3StringWriter extends ValueSerializer<Object> {

    private final @Nullable BeanProperty property;
    private final Map<Class<?>, ValueSerializer<Object>> usual = new ConcurrentHashMap<>();
    private final boolean ownFormat;

    public Jackson3StringWriter() {
        this(null);
    }

    private Jackson3StringWriter(@Nullable BeanProperty property) {
        this.property = property;
        JsonFormat format = property == null ? null : property.getAnnotation(JsonFormat.class);
        this.ownFormat = format != null && format.shape() != JsonFormat.Shape.STRING;
    }

    /** This writer meets a {@link PublicId} only on a mapper that lacks the module, and must not show the raw ID. */
    @Override
    public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
        return property != null && property.getAnnotation(PublicId.class) != null
                ? new Jackson3PublicId.Writer()
                : new Jackson3StringWriter(property);
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
        usual(value, context).serialize(value, quoting(out), context);
    }

    @Override
    public void serializeWithType(Object value, JsonGenerator out, SerializationContext context, TypeSerializer types) {
        usual(value, context).serializeWithType(value, quoting(out), context, types);
    }

    @Override
    public boolean isEmpty(SerializationContext context, @Nullable Object value) {
        return value == null || usual(value, context).isEmpty(context, value);
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) {
        if ((!ownFormat && (type.hasRawClass(long.class) || type.hasRawClass(Long.class)))
                || (type.isRecordType() && TypedIds.of(type.getRawClass()) != null)) {
            visitor.expectStringFormat(type);
        } else {
            visitor.getContext().findPrimaryPropertySerializer(type, property).acceptJsonFormatVisitor(visitor, type);
        }
    }

    private JsonGenerator quoting(JsonGenerator out) {
        return ownFormat ? out : new Quoting(out, Long::toString);
    }

    /** The value's class can differ from the declared one altogether, as when Kotlin's module boxes a value class. */
    private ValueSerializer<Object> usual(Object value, SerializationContext context) {
        ValueSerializer<Object> serializer = usual.get(value.getClass());
        if (serializer == null) {
            JavaType type = property != null && property.getType().getRawClass().isInstance(value)
                    ? context.constructSpecializedType(property.getType(), value.getClass())
                    : context.constructType(value.getClass());
            serializer = context.findPrimaryPropertySerializer(type, property);
            if (serializer instanceof Jackson3StringWriter) {
                // The annotation is on the value's own type.
                serializer = new Jackson3TypedId.Writer(null);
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
        public JsonGenerator writeNumber(long id) {
            return writeString(text.apply(id));
        }

        @Override
        public JsonGenerator writeArray(long[] ids, int offset, int length) {
            writeStartArray(ids, length);
            for (int i = 0; i < length; i++) {
                writeNumber(ids[offset + i]);
            }
            return writeEndArray();
        }
    }
}
