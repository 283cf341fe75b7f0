package io.github.snowflakeid.json.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.util.Objects;

/** Jackson 2 hands a number to a creator that takes one {@code long} without looking at the parameter's annotations. */
final class Jackson2WrapperReader extends DelegatingDeserializer {

    private static final long serialVersionUID = 1L;

    private final transient Jackson2PublicIdReader reader;
    private final transient ValueInstantiator creator;

    Jackson2WrapperReader(JsonDeserializer<?> usual, Jackson2PublicIdReader reader, ValueInstantiator creator) {
        super(usual);
        this.reader = reader;
        this.creator = creator;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new Jackson2WrapperReader(usual, reader, creator);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        if (in.currentToken().isScalarValue() || in.isExpectedStartArrayToken()) {
            return creator.createFromLong(context, (Long) Objects.requireNonNull(reader.deserialize(in, context)));
        }
        return super.deserialize(in, context);
    }
}
