package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.json.JsonGeneratorBase;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.type.ArrayType;

/** Stands in front of Jackson's own serializers of {@code long} values, and looks for those that JavaScript would round. */
final class Jackson3NumberWatch extends ValueSerializer<Object> {
    private final ValueSerializer<Object> stock;
    private final UnsafeNumbers unsafe;
    private final @Nullable String place;

    /** Set once there is nothing more to do here. A thread that misses the write only asks again. */
    private boolean reported;

    @SuppressWarnings("unchecked")
    private Jackson3NumberWatch(ValueSerializer<?> stock, UnsafeNumbers unsafe, @Nullable String place) {
        this.stock = (ValueSerializer<Object>) stock;
        this.unsafe = unsafe;
        this.place = place;
    }

    /** A property that declares its shape has made its choice. */
    @Override
    public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
        ValueSerializer<?> own = context.handlePrimaryContextualization(stock, property);
        if (property == null || property.getMember() == null) {
            return new Jackson3NumberWatch(own, unsafe, null);
        }
        JsonFormat format = property.getAnnotation(JsonFormat.class);
        return own.getClass() != stock.getClass() || (format != null && format.shape() != JsonFormat.Shape.ANY)
                ? own
                : new Jackson3NumberWatch(
                        own, unsafe, property.getMember().getDeclaringClass().getName() + "." + property.getName());
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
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
    public void serializeWithType(Object value, JsonGenerator out, SerializationContext context, TypeSerializer types) {
        stock.serializeWithType(value, watching(out), context, types);
    }

    @Override
    public boolean isEmpty(SerializationContext context, @Nullable Object value) {
        return stock.isEmpty(context, value);
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) {
        stock.acceptJsonFormatVisitor(visitor, type);
    }

    private JsonGenerator watching(JsonGenerator out) {
        return out instanceof JsonGeneratorBase && !reported
                ? new Jackson3StringWriter.Quoting(out, number -> quotes(number, out))
                : out;
    }

    /** Only JSON text counts. A tree, a conversion and a binary format keep every digit. */
    private boolean quotes(long number, JsonGenerator out) {
        if (reported
                || !UnsafeNumbers.isUnsafe(number)
                || !(out instanceof JsonGeneratorBase text)
                || text.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS)) {
            return false;
        }
        boolean quotes = unsafe.quotes(
                place != null
                        ? place
                        : Objects.requireNonNullElse(
                                out.streamWriteContext().currentName(), "a list or a whole reply"));
        reported = !quotes && place != null;
        return quotes;
    }

    /** Leaves alone every serializer that is not Jackson's own. */
    static final class Installer extends ValueSerializerModifier {
        private static final long serialVersionUID = 1L;
        private static final List<Class<?>> TYPES =
                List.of(long.class, Long.class, long[].class, OptionalLong.class, AtomicLong.class, JsonNode.class);
        private final transient UnsafeNumbers unsafe;

        Installer(UnsafeNumbers unsafe) {
            this.unsafe = unsafe;
        }

        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> given) {
            return watch(bean.getBeanClass(), given);
        }

        @Override
        public ValueSerializer<?> modifyArraySerializer(
                SerializationConfig config, ArrayType type, BeanDescription.Supplier bean, ValueSerializer<?> given) {
            return watch(type.getRawClass(), given);
        }

        private ValueSerializer<?> watch(Class<?> type, ValueSerializer<?> given) {
            String name = given.getClass().getName();
            return TYPES.stream().anyMatch(each -> each.isAssignableFrom(type))
                            && name.startsWith("tools.jackson.")
                            && name.matches(".*(Long|LongArray|Serializable)Serializer")
                    ? new Jackson3NumberWatch(given, unsafe, null)
                    : given;
        }
    }
}
