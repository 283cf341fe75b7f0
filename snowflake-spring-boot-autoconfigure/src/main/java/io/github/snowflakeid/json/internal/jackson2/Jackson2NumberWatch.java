package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonGeneratorImpl;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Stands in front of Jackson's own serializers of {@code long} values, and looks for those that JavaScript would round. */
final class Jackson2NumberWatch extends JsonSerializer<Object> implements ContextualSerializer {
    private final JsonSerializer<Object> stock;
    private final UnsafeNumbers unsafe;
    private final @Nullable String place;

    /** Set once there is nothing more to do here. A thread that misses the write only asks again. */
    private boolean reported;

    @SuppressWarnings("unchecked")
    private Jackson2NumberWatch(JsonSerializer<?> stock, UnsafeNumbers unsafe, @Nullable String place) {
        this.stock = (JsonSerializer<Object>) stock;
        this.unsafe = unsafe;
        this.place = place;
    }

    /** A property that declares its shape has made its choice. */
    @Override
    public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonSerializer<?> own = context.handlePrimaryContextualization(stock, property);
        if (property == null || property.getMember() == null) {
            return new Jackson2NumberWatch(own, unsafe, null);
        }
        JsonFormat format = property.getAnnotation(JsonFormat.class);
        return own.getClass() != stock.getClass() || (format != null && format.shape() != JsonFormat.Shape.ANY)
                ? own
                : new Jackson2NumberWatch(
                        own, unsafe, property.getMember().getDeclaringClass().getName() + "." + property.getName());
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider context) throws IOException {
        if (value instanceof Long number) {
            if (quotes(number, out)) {
                out.writeString(number.toString());
            } else {
                out.writeNumber(number.longValue());
            }
        } else {
            stock.serialize(value, watching(out), context);
        }
    }

    @Override
    public void serializeWithType(Object value, JsonGenerator out, SerializerProvider context, TypeSerializer types)
            throws IOException {
        stock.serializeWithType(value, watching(out), context, types);
    }

    @Override
    public boolean isEmpty(SerializerProvider context, @Nullable Object value) {
        return stock.isEmpty(context, value);
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) throws JsonMappingException {
        stock.acceptJsonFormatVisitor(visitor, type);
    }

    private JsonGenerator watching(JsonGenerator out) {
        return out instanceof JsonGeneratorImpl && !reported
                ? new Jackson2StringWriter.Quoting(out, number -> quotes(number, out))
                : out;
    }

    /** Only JSON text counts. A tree, a conversion and a binary format keep every digit. */
    private boolean quotes(long number, JsonGenerator out) {
        if (reported
                || !UnsafeNumbers.isUnsafe(number)
                || !(out instanceof JsonGeneratorImpl text)
                || text.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS.mappedFeature())) {
            return false;
        }
        boolean quotes = unsafe.quotes(
                place != null
                        ? place
                        : Objects.requireNonNullElse(
                                out.getOutputContext().getCurrentName(), "a list or a whole reply"));
        reported = !quotes && place != null;
        return quotes;
    }

    /** Leaves alone every serializer that is not Jackson's own. */
    static final class Installer extends BeanSerializerModifier {
        private static final long serialVersionUID = 1L;
        private static final List<Class<?>> TYPES =
                List.of(long.class, Long.class, long[].class, OptionalLong.class, AtomicLong.class, JsonNode.class);
        private final transient UnsafeNumbers unsafe;

        Installer(UnsafeNumbers unsafe) {
            this.unsafe = unsafe;
        }

        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription bean, JsonSerializer<?> given) {
            return watch(bean.getBeanClass(), given);
        }

        @Override
        public JsonSerializer<?> modifyArraySerializer(
                SerializationConfig config, ArrayType type, BeanDescription bean, JsonSerializer<?> given) {
            return watch(type.getRawClass(), given);
        }

        private JsonSerializer<?> watch(Class<?> type, JsonSerializer<?> given) {
            String name = given.getClass().getName();
            return TYPES.stream().anyMatch(each -> each.isAssignableFrom(type))
                            && name.startsWith("com.fasterxml.jackson.")
                            && name.matches(".*(Long|LongArray|Serializable)Serializer")
                    ? new Jackson2NumberWatch(given, unsafe, null)
                    : given;
        }
    }
}
