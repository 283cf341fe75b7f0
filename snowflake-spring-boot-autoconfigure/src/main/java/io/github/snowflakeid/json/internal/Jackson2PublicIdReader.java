package io.github.snowflakeid.json.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads public IDs with Jackson 2. Spring answers 400 to mismatched input, and 500 to an invalid definition. */
public final class Jackson2PublicIdReader extends JsonDeserializer<Object> {

    private final PublicIdProperty property;
    private final JavaType type;

    /** A mapper without the module calls this, and gets a deserializer that only fails. */
    public Jackson2PublicIdReader() {
        this(PublicIdProperty.WITHOUT_MODULE, TypeFactory.unknownType());
    }

    Jackson2PublicIdReader(PublicIdProperty property, JavaType type) {
        this.property = property;
        this.type = type;
    }

    @Override
    public @Nullable Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        Object json = context.readValue(in, Object.class);
        Object ids;
        try {
            ids = property.read(json, type.getRawClass());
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
        return context.findContextualValueDeserializer(type, null).getNullValue(context);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
        return context.findContextualValueDeserializer(type, null).getAbsentValue(context);
    }

    @Override
    public @Nullable Object getEmptyValue(DeserializationContext context) throws JsonMappingException {
        return context.findContextualValueDeserializer(type, null).getEmptyValue(context);
    }

    private static JsonNode tree(@Nullable Object ids, JsonNodeFactory nodes) {
        if (ids instanceof List<?> list) {
            return nodes.arrayNode()
                    .addAll(list.stream().map(each -> tree(each, nodes)).toList());
        }
        return nodes.numberNode((Long) ids);
    }
}
