package io.github.snowflakeid.json.internal.jackson3;

import io.github.snowflakeid.json.internal.model.IdForm;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.deser.std.NullifyingDeserializer;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.type.TypeFactory;

/** How Jackson 3 reads IDs. The annotations name the public classes, which therefore also run without our module. */
public final class Jackson3Readers {
    private Jackson3Readers() {}

    /** Spring answers 400 to mismatched input, and 500 to a bad definition. */
    private static @Nullable Object read(
            IdForm form, @Nullable Object json, Class<?> type, DeserializationContext context) {
        try {
            return form.read(json, type);
        } catch (IllegalStateException e) {
            return context.reportBadDefinition(type, e.getMessage());
        } catch (IllegalArgumentException e) {
            return context.reportInputMismatch(type, IdForm.REFUSAL);
        }
    }

    /** Reads a value class as the key of a map. */
    static KeyDeserializer key(IdForm form, Class<?> type) {
        return new KeyDeserializer() {
            @Override
            public @Nullable Object deserializeKey(String text, DeserializationContext context) {
                return read(form, text, type, context);
            }
        };
    }

    /** Jackson hands a number to a creator that takes one {@code long} without looking at the parameter's annotations. */
    static ValueDeserializer<?> wrapper(IdForm form, ValueDeserializer<?> usual, ValueInstantiator creator) {
        return new DelegatingDeserializer(usual) {
            @Override
            protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> other) {
                return wrapper(form, other, creator);
            }

            @Override
            public Object deserialize(JsonParser in, DeserializationContext context) {
                if (!in.currentToken().isScalarValue() && !in.isExpectedStartArrayToken()) {
                    return super.deserialize(in, context);
                }
                Object id = read(form, context.readValue(in, Object.class), long.class, context);
                return creator.createFromLong(context, (Long) Objects.requireNonNull(id));
            }
        };
    }

    /** Reads a property or a value class that has {@code @PublicId}. */
    public static final class Hidden extends ValueDeserializer<Object> {
        private final IdForm form;
        private final JavaType type;

        /** A mapper without the module calls this, and gets a deserializer that only fails. */
        public Hidden() {
            this(IdForm.WITHOUT_MODULE, TypeFactory.unknownType());
        }

        Hidden(IdForm form, JavaType type) {
            this.form = form;
            this.type = type;
        }

        /** Kotlin's module asks for a value class where the member's type is the {@code long} inside it. */
        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty place) {
            JavaType asked = context.getContextualType();
            return asked != null && form.boxes(asked.getRawClass()) ? new Hidden(form, asked) : this;
        }

        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context) {
            Object ids = read(form, context.readValue(in, Object.class), type.getRawClass(), context);
            // Jackson builds the declared collection, array or Optional from the numbers.
            return form.boxes(type.getRawClass())
                    ? ids
                    : context.readTreeAsValue(tree(ids, context.getNodeFactory()), type);
        }

        /** Jackson fills a collection that has only a getter in this way. */
        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context, Object existing) {
            return IdForm.merge(existing, deserialize(in, context));
        }

        /** A type's name in the input would choose the usual deserializer of a list, which takes raw IDs. */
        @Override
        public @Nullable Object deserializeWithType(
                JsonParser in, DeserializationContext context, TypeDeserializer types) {
            return type.isRecordType() ? super.deserializeWithType(in, context, types) : deserialize(in, context);
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            return usual(context).getNullValue(context);
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return usual(context).getAbsentValue(context);
        }

        @Override
        public @Nullable Object getEmptyValue(DeserializationContext context) {
            return usual(context).getEmptyValue(context);
        }

        private ValueDeserializer<?> usual(DeserializationContext context) {
            return form.boxes(type.getRawClass())
                    ? NullifyingDeserializer.instance
                    : context.findContextualValueDeserializer(type, null);
        }

        private static JsonNode tree(@Nullable Object ids, JsonNodeFactory nodes) {
            if (ids instanceof List<?> list) {
                return nodes.arrayNode()
                        .addAll(list.stream().map(each -> tree(each, nodes)).toList());
            }
            return nodes.numberNode((Long) ids);
        }
    }

    /** Reads a typed ID that has {@code @JsonStringId}. Jackson looks for an instantiator only on types, so properties are spared. */
    public static final class Digits extends ValueInstantiator.Base {
        public Digits() {
            this(Object.class);
        }

        private Digits(Class<?> type) {
            super(type);
        }

        @Override
        public ValueInstantiator createContextual(DeserializationContext context, BeanDescription.Supplier bean) {
            return new Digits(bean.getBeanClass());
        }

        @Override
        public boolean canCreateUsingDelegate() {
            return true;
        }

        @Override
        public JavaType getDelegateType(DeserializationConfig config) {
            return config.constructType(Long.class);
        }

        @Override
        public @Nullable Object createUsingDelegate(DeserializationContext context, @Nullable Object id) {
            return read(IdForm.DIGITS, Objects.toString(id, null), getValueClass(), context);
        }
    }
}
