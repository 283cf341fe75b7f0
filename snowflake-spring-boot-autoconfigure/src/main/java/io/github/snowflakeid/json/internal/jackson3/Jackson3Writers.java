package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.LazyIds;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.std.ToStringSerializerBase;
import tools.jackson.databind.util.NameTransformer;

/** How Jackson 3 writes IDs. The annotations name the public classes, which therefore also run without our module. */
public final class Jackson3Writers {
    private Jackson3Writers() {}

    // The module calls these and no constructor, so that the JVM loads no writer at start-up in order to verify it.

    static ValueSerializer<Object> hidden(IdForm form) {
        return new Hidden(form);
    }

    static ValueSerializer<Object> key(IdForm form) {
        return new Key(form);
    }

    static ValueSerializer<Object> lazy(ValueSerializer<?> usual, LazyIds key) {
        return new Lazy(usual, key);
    }

    /** Writes a value class as its text. */
    static ValueSerializer<Object> valueClass(IdForm form) {
        return new ToStringSerializerBase(Object.class) {
            @Override
            public String valueToString(Object id) {
                return String.valueOf(form.write(id));
            }
        };
    }

    /** Writes a property that has {@link PublicId}. No other serializer sees the raw IDs. */
    public static final class Hidden extends ValueSerializer<Object> {
        private final IdForm form;

        /** A mapper without the module calls this, and gets a serializer that only fails. */
        public Hidden() {
            this(IdForm.WITHOUT_MODULE);
        }

        Hidden(IdForm form) {
            this.form = form;
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            try {
                context.writeValue(out, form.write(value));
            } catch (IllegalStateException e) {
                context.reportBadDefinition(value.getClass(), e.getMessage());
            }
        }

        @Override
        public boolean isEmpty(SerializationContext context, @Nullable Object value) {
            return ObjectUtils.isEmpty(value);
        }
    }

    /** Writes a value class as the key of a map. */
    public static final class Key extends ValueSerializer<Object> {
        private final IdForm form;

        public Key() {
            this(IdForm.DIGITS);
        }

        Key(IdForm form) {
            this.form = form;
        }

        /** {@code @JsonStringId} may be on a map whose values are IDs, so the key's own class decides. */
        @Override
        public void serialize(Object key, JsonGenerator out, SerializationContext context) {
            ValueSerializer<Object> own =
                    form.equals(IdForm.DIGITS) ? context.findKeySerializer(key.getClass(), null) : this;
            if (own instanceof Key ours) {
                out.writeName(String.valueOf(ours.form.write(key)));
            } else {
                own.serialize(key, out, context);
            }
        }
    }

    /** Lets the usual serializer write a value, except that each {@code long} in it becomes a string. */
    public static class Strings extends ValueSerializer<Object> {
        private final @Nullable BeanProperty property;
        private final Map<Class<?>, ValueSerializer<Object>> usual = new ConcurrentHashMap<>();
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
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return property != null && property.getAnnotation(PublicId.class) != null
                    ? new Hidden()
                    : new Strings(property);
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            usual(value, context).serialize(value, filter(value, out, context), context);
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator out, SerializationContext context, TypeSerializer types) {
            usual(value, context).serializeWithType(value, filter(value, out, context), context, types);
        }

        @Override
        public boolean isEmpty(SerializationContext context, @Nullable Object value) {
            return value == null || usual(value, context).isEmpty(context, value);
        }

        @Override
        public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) {
            if (!ownFormat && (type.hasRawClass(long.class) || type.hasRawClass(Long.class))) {
                visitor.expectStringFormat(type);
            } else {
                usual(type, visitor.getContext()).acceptJsonFormatVisitor(visitor, type);
            }
        }

        /** The value's class can differ from the declared one altogether, as when Kotlin's module boxes a value class. */
        ValueSerializer<Object> usual(Object value, SerializationContext context) {
            ValueSerializer<Object> serializer = usual.get(value.getClass());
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
        private ValueSerializer<Object> usual(JavaType type, SerializationContext context) {
            ValueSerializer<Object> found = context.findPrimaryPropertySerializer(type, property);
            return found instanceof Strings ? valueClass(IdForm.DIGITS) : found;
        }

        JsonGenerator filter(Object value, JsonGenerator out, SerializationContext context) {
            return ownFormat ? out : new Quoting(out, UnaryOperator.identity());
        }
    }

    /** Lets the Hibernate module write a proxy, and applies {@link LazyIds} to the key. */
    static final class Lazy extends Strings {
        private final ValueSerializer<Object> usual;
        private final LazyIds key;

        @SuppressWarnings("unchecked")
        Lazy(ValueSerializer<?> usual, LazyIds key) {
            this.usual = (ValueSerializer<Object>) usual;
            this.key = key;
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return new Lazy(context.handlePrimaryContextualization(usual, property), key);
        }

        @Override
        public ValueSerializer<Object> unwrappingSerializer(NameTransformer names) {
            return new Lazy(usual.unwrappingSerializer(names), key);
        }

        @Override
        public boolean isUnwrappingSerializer() {
            return usual.isUnwrappingSerializer();
        }

        @Override
        ValueSerializer<Object> usual(Object proxy, SerializationContext context) {
            return usual;
        }

        /** The module may be set to load every entity. It does so when it is asked whether the proxy is empty. */
        @Override
        JsonGenerator filter(Object proxy, JsonGenerator out, SerializationContext context) {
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
        public JsonGenerator writeString(String text) {
            return super.writeString(texts.apply(text));
        }

        @Override
        public JsonGenerator writeNumber(long id) {
            return writeString(Long.toString(id));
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
