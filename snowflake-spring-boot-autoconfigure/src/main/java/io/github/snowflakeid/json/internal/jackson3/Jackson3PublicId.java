package io.github.snowflakeid.json.internal.jackson3;

import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.type.TypeFactory;

/** How Jackson 3 writes and reads a public ID. */
public final class Jackson3PublicId {

    private Jackson3PublicId() {}

    public static final class Writer extends ValueSerializer<Object> {

        private final PublicIdProperty property;

        /** A mapper without the module calls this, and gets a serializer that only fails. */
        public Writer() {
            this(PublicIdProperty.WITHOUT_MODULE);
        }

        Writer(PublicIdProperty property) {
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

    /** Spring answers 400 to mismatched input, and 500 to an invalid definition. */
    public static final class Reader extends ValueDeserializer<Object> {

        private final PublicIdProperty property;
        private final JavaType type;

        /** A mapper without the module calls this, and gets a deserializer that only fails. */
        public Reader() {
            this(PublicIdProperty.WITHOUT_MODULE, TypeFactory.unknownType());
        }

        Reader(PublicIdProperty property, JavaType type) {
            this.property = property;
            this.type = type;
        }

        /** Kotlin's module asks for a value class where the member's type is the {@code long} inside it. */
        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty place) {
            JavaType asked = context.getContextualType();
            return asked != null && property.isUsable() && ValueClasses.wrapsLong(asked.getRawClass())
                    ? new Reader(property, asked)
                    : this;
        }

        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context) {
            Object json = context.readValue(in, Object.class);
            Object ids;
            try {
                ids = property.read(json, type.getRawClass());
                if (ids instanceof Long id && isValueClass()) {
                    return ValueClasses.box(id, type.getRawClass());
                }
            } catch (IllegalStateException e) {
                throw InvalidDefinitionException.from(in, e.getMessage(), type);
            } catch (IllegalArgumentException e) {
                throw MismatchedInputException.from(in, type, PublicIdProperty.REFUSAL);
            }
            // Jackson builds the declared collection, array or Optional from the numbers.
            return context.readTreeAsValue(tree(ids, context.getNodeFactory()), type);
        }

        /** Jackson fills a collection that has only a getter in this way. */
        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context, Object existing) {
            return PublicIdProperty.merge(existing, deserialize(in, context));
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            return isValueClass()
                    ? null
                    : context.findContextualValueDeserializer(type, null).getNullValue(context);
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return isValueClass()
                    ? null
                    : context.findContextualValueDeserializer(type, null).getAbsentValue(context);
        }

        @Override
        public @Nullable Object getEmptyValue(DeserializationContext context) {
            return isValueClass()
                    ? null
                    : context.findContextualValueDeserializer(type, null).getEmptyValue(context);
        }

        private boolean isValueClass() {
            return property.isUsable() && ValueClasses.wrapsLong(type.getRawClass());
        }

        private static JsonNode tree(@Nullable Object ids, JsonNodeFactory nodes) {
            if (ids instanceof List<?> list) {
                return nodes.arrayNode()
                        .addAll(list.stream().map(each -> tree(each, nodes)).toList());
            }
            return nodes.numberNode((Long) ids);
        }
    }

    /** Jackson 3 hands a number to a creator that takes one {@code long} without looking at the parameter's annotations. */
    static final class WrapperReader extends DelegatingDeserializer {

        private final Reader reader;
        private final ValueInstantiator creator;

        WrapperReader(ValueDeserializer<?> usual, Reader reader, ValueInstantiator creator) {
            super(usual);
            this.reader = reader;
            this.creator = creator;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> usual) {
            return new WrapperReader(usual, reader, creator);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            if (in.currentToken().isScalarValue() || in.isExpectedStartArrayToken()) {
                return creator.createFromLong(context, (Long) Objects.requireNonNull(reader.deserialize(in, context)));
            }
            return super.deserialize(in, context);
        }
    }
}
