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
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import com.fasterxml.jackson.databind.util.NameTransformer;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.LazyIds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** How Jackson 2 writes IDs. The annotations name the public classes, which therefore also run without our module. */
@SuppressWarnings("serial")
public final class Jackson2Writers {
    private Jackson2Writers() {}

    // The module calls these and no constructor, so that the JVM loads no writer at start-up in order to verify it.

    static JsonSerializer<Object> hidden(IdForm form) {
        return new Hidden(form);
    }

    static JsonSerializer<Object> key(IdForm form) {
        return new Key(form);
    }

    static JsonSerializer<Object> lazy(JsonSerializer<?> usual, LazyIds key) {
        return new Lazy(usual, key);
    }

    /** Writes a value class as its text. */
    static JsonSerializer<Object> valueClass(IdForm form) {
        return new ToStringSerializerBase(Object.class) {
            @Override
            public String valueToString(Object id) {
                return String.valueOf(form.write(id));
            }
        };
    }

    /** Writes a property that has {@link PublicId}. No other serializer sees the raw IDs. */
    public static final class Hidden extends JsonSerializer<Object> {
        private final IdForm form;

        /** A mapper without the module calls this, and gets a serializer that only fails. */
        public Hidden() {
            this(IdForm.WITHOUT_MODULE);
        }

        Hidden(IdForm form) {
            this.form = form;
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider context) throws IOException {
            try {
                context.defaultSerializeValue(form.write(value), out);
            } catch (IllegalStateException e) {
                context.reportBadDefinition(value.getClass(), e.getMessage());
            }
        }

        @Override
        public boolean isEmpty(SerializerProvider context, @Nullable Object value) {
            return ObjectUtils.isEmpty(value);
        }
    }

    /** Writes a value class as the key of a map. */
    public static final class Key extends JsonSerializer<Object> {
        private final IdForm form;

        public Key() {
            this(IdForm.DIGITS);
        }

        Key(IdForm form) {
            this.form = form;
        }

        /** {@code @JsonStringId} may be on a map whose values are IDs, so the key's own class decides. */
        @Override
        public void serialize(Object key, JsonGenerator out, SerializerProvider context) throws IOException {
            JsonSerializer<Object> own =
                    form.equals(IdForm.DIGITS) ? context.findKeySerializer(key.getClass(), null) : this;
            if (own instanceof Key ours) {
                out.writeFieldName(String.valueOf(ours.form.write(key)));
            } else {
                own.serialize(key, out, context);
            }
        }
    }

    /** Lets the usual serializer write a value, except that each {@code long} in it becomes a string. */
    public static class Strings extends JsonSerializer<Object> implements ContextualSerializer {
        private final @Nullable BeanProperty property;
        private final Map<Class<?>, JsonSerializer<Object>> usual = new ConcurrentHashMap<>();
        private final boolean ownFormat;

        public Strings() {
            this(null);
        }

        private Strings(@Nullable BeanProperty property) {
            this.property = property;
            JsonFormat format = property == null ? null : property.getAnnotation(JsonFormat.class);
            this.ownFormat = format != null && format.shape() != JsonFormat.Shape.STRING;
        }

        /** This writer meets a {@link PublicId} only on a mapper that lacks the module, and must not show the raw ID. */
        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
                throws JsonMappingException {
            return property != null && property.getAnnotation(PublicId.class) != null
                    ? new Hidden()
                    : new Strings(property);
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider context) throws IOException {
            usual(value, context).serialize(value, filter(value, out, context), context);
        }

        @Override
        public void serializeWithType(Object value, JsonGenerator out, SerializerProvider context, TypeSerializer types)
                throws IOException {
            usual(value, context).serializeWithType(value, filter(value, out, context), context, types);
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
        public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type)
                throws JsonMappingException {
            if (!ownFormat && (type.hasRawClass(long.class) || type.hasRawClass(Long.class))) {
                visitor.expectStringFormat(type);
            } else {
                usual(type, visitor.getProvider()).acceptJsonFormatVisitor(visitor, type);
            }
        }

        /** The value's class can differ from the declared one altogether, as when Kotlin's module boxes a value class. */
        JsonSerializer<Object> usual(Object value, SerializerProvider context) throws JsonMappingException {
            JsonSerializer<Object> serializer = usual.get(value.getClass());
            if (serializer == null) {
                JavaType type =
                        property != null && property.getType().getRawClass().isInstance(value)
                                ? context.constructSpecializedType(property.getType(), value.getClass())
                                : context.constructType(value.getClass());
                serializer = usual(type, context);
                usual.put(value.getClass(), serializer);
            }
            return serializer;
        }

        /** The search leads back to this class if the annotation is on the value's own type. */
        private JsonSerializer<Object> usual(JavaType type, SerializerProvider context) throws JsonMappingException {
            JsonSerializer<Object> found = context.findPrimaryPropertySerializer(type, property);
            return found instanceof Strings ? valueClass(IdForm.DIGITS) : found;
        }

        JsonGenerator filter(Object value, JsonGenerator out, SerializerProvider context) {
            return ownFormat ? out : new Quoting(out, UnaryOperator.identity());
        }
    }

    /** Lets the Hibernate module write a proxy, and applies {@link LazyIds} to the key. */
    static final class Lazy extends Strings {
        private final JsonSerializer<Object> usual;
        private final LazyIds key;

        @SuppressWarnings("unchecked")
        Lazy(JsonSerializer<?> usual, LazyIds key) {
            this.usual = (JsonSerializer<Object>) usual;
            this.key = key;
        }

        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
                throws JsonMappingException {
            return new Lazy(context.handlePrimaryContextualization(usual, property), key);
        }

        @Override
        public JsonSerializer<Object> unwrappingSerializer(NameTransformer names) {
            return new Lazy(usual.unwrappingSerializer(names), key);
        }

        @Override
        public boolean isUnwrappingSerializer() {
            return usual.isUnwrappingSerializer();
        }

        @Override
        JsonSerializer<Object> usual(Object proxy, SerializerProvider context) {
            return usual;
        }

        /** The module may be set to load every entity. It does so when it is asked whether the proxy is empty. */
        @Override
        JsonGenerator filter(Object proxy, JsonGenerator out, SerializerProvider context) {
            return usual.isEmpty(context, proxy) || key.isLoaded(proxy) ? out : new Quoting(out, key::replace);
        }
    }

    /** Makes a string of each {@code long}, and passes each string through a function. */
    private static final class Quoting extends JsonGeneratorDelegate {
        private final UnaryOperator<String> texts;

        Quoting(JsonGenerator out, UnaryOperator<String> texts) {
            super(out, false);
            this.texts = texts;
        }

        @Override
        public void writeString(String text) throws IOException {
            super.writeString(texts.apply(text));
        }

        @Override
        public void writeNumber(long id) throws IOException {
            writeString(Long.toString(id));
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
