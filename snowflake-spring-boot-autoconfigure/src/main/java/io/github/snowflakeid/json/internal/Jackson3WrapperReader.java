package io.github.snowflakeid.json.internal;

import java.util.Objects;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/** Jackson 3 hands a number to a creator that takes one {@code long} without looking at the parameter's annotations. */
final class Jackson3WrapperReader extends DelegatingDeserializer {

    private final Jackson3PublicIdReader reader;
    private final ValueInstantiator creator;

    Jackson3WrapperReader(ValueDeserializer<?> usual, Jackson3PublicIdReader reader, ValueInstantiator creator) {
        super(usual);
        this.reader = reader;
        this.creator = creator;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> usual) {
        return new Jackson3WrapperReader(usual, reader, creator);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
        if (in.currentToken().isScalarValue() || in.isExpectedStartArrayToken()) {
            return creator.createFromLong(context, (Long) Objects.requireNonNull(reader.deserialize(in, context)));
        }
        return super.deserialize(in, context);
    }
}
