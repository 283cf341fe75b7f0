package io.github.snowflakeid.json.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.type.TypeFactory;

/** Reads public IDs with Jackson 3. Spring answers 400 to mismatched input, and 500 to an invalid definition. */
public final class Jackson3PublicIdReader extends ValueDeserializer<Object> {

    private final PublicIdProperty property;
    private final JavaType type;

    /** A mapper without the module calls this, and gets a deserializer that only fails. */
    public Jackson3PublicIdReader() {
        this(PublicIdProperty.WITHOUT_MODULE, TypeFactory.unknownType());
    }

    Jackson3PublicIdReader(PublicIdProperty property, JavaType type) {
        this.property = property;
        this.type = type;
    }

    @Override
    public @Nullable Object deserialize(JsonParser in, DeserializationContext context) {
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
    public @Nullable Object deserialize(JsonParser in, DeserializationContext context, Object existing) {
        return PublicIdProperty.merge(existing, deserialize(in, context));
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
        return context.findContextualValueDeserializer(type, null).getNullValue(context);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
        return context.findContextualValueDeserializer(type, null).getAbsentValue(context);
    }

    @Override
    public @Nullable Object getEmptyValue(DeserializationContext context) {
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
