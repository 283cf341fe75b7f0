package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** How Jackson 2 writes and reads a public ID. */
public final class Jackson2PublicId {

    private Jackson2PublicId() {}

    public static final class Writer extends JsonSerializer<Object> {

        private final PublicIdProperty property;

        /** A mapper without the module calls this, and gets a serializer that only fails. */
        public Writer() {
            this(PublicIdProperty.WITHOUT_MODULE);
        }

        Writer(PublicIdProperty property) {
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

    /** Spring answers 400 to mismatched input, and 500 to an invalid definition. */
    public static final class Reader extends JsonDeserializer<Object> implements ContextualDeserializer {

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
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty place) {
            JavaType asked = context.getContextualType();
            return asked != null && property.isUsable() && ValueClasses.wrapsLong(asked.getRawClass())
                    ? new Reader(property, asked)
                    : this;
        }

        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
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
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context, Object existing)
                throws IOException {
            return PublicIdProperty.merge(existing, deserialize(in, context));
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) throws JsonMappingException {
            return isValueClass()
                    ? null
                    : context.findContextualValueDeserializer(type, null).getNullValue(context);
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
            return isValueClass()
                    ? null
                    : context.findContextualValueDeserializer(type, null).getAbsentValue(context);
        }

        @Override
        public @Nullable Object getEmptyValue(DeserializationContext context) throws JsonMappingException {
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

    /** Jackson 2 hands a number to a creator that takes one {@code long} without looking at the parameter's annotations. */
    static final class WrapperReader extends DelegatingDeserializer {

        private static final long serialVersionUID = 1L;

        private final transient Reader reader;
        private final transient ValueInstantiator creator;

        WrapperReader(JsonDeserializer<?> usual, Reader reader, ValueInstantiator creator) {
            super(usual);
            this.reader = reader;
            this.creator = creator;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
            return new WrapperReader(usual, reader, creator);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            if (in.currentToken().isScalarValue() || in.isExpectedStartArrayToken()) {
                return creator.createFromLong(context, (Long) Objects.requireNonNull(reader.deserialize(in, context)));
            }
            return super.deserialize(in, context);
        }
    }
}
