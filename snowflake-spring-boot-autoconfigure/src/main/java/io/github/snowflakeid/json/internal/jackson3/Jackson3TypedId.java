package io.github.snowflakeid.json.internal.jackson3;

import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.ser.std.ToStringSerializerBase;

/** How Jackson 3 writes and reads a typed ID. Where the public form is null, the text is the decimal number. */
public final class Jackson3TypedId {
    private Jackson3TypedId() {}

    static final class Writer extends ToStringSerializerBase {
        private final @Nullable PublicIdProperty form;

        Writer(@Nullable PublicIdProperty form) {
            super(Object.class);
            this.form = form;
        }

        @Override
        public String valueToString(Object id) {
            return ValueClasses.toText(id, form);
        }
    }

    public static final class KeyWriter extends ValueSerializer<Object> {
        private final @Nullable PublicIdProperty form;

        /** The annotation names this, so it also meets the keys of a map whose values are IDs. */
        public KeyWriter() {
            this(null);
        }

        KeyWriter(@Nullable PublicIdProperty form) {
            this.form = form;
        }

        @Override
        public void serialize(Object key, JsonGenerator out, SerializationContext context) {
            ValueSerializer<Object> usual = form != null ? this : context.findKeySerializer(key.getClass(), null);
            if (usual instanceof KeyWriter typed) {
                out.writeName(ValueClasses.toText(key, typed.form));
            } else {
                usual.serialize(key, out, context);
            }
        }
    }

    static final class KeyReader extends KeyDeserializer {
        private final Class<?> type;
        private final @Nullable PublicIdProperty form;

        KeyReader(Class<?> type, @Nullable PublicIdProperty form) {
            this.type = type;
            this.form = form;
        }

        @Override
        public Object deserializeKey(String text, DeserializationContext context) {
            try {
                return ValueClasses.fromText(text, type, form);
            } catch (IllegalStateException e) {
                return context.reportBadDefinition(type, e.getMessage());
            } catch (IllegalArgumentException e) {
                return context.reportInputMismatch(type, PublicIdProperty.REFUSAL);
            }
        }
    }

    /** Reads the decimal form on any mapper. Jackson looks for an instantiator only on types, so properties are spared. */
    public static final class Creator extends ValueInstantiator.Base {
        public Creator() {
            this(Object.class);
        }

        private Creator(Class<?> type) {
            super(type);
        }

        @Override
        public ValueInstantiator createContextual(DeserializationContext context, BeanDescription.Supplier bean) {
            return new Creator(bean.getBeanClass());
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
            try {
                return id == null ? null : ValueClasses.box((Long) id, getValueClass());
            } catch (IllegalArgumentException e) {
                return context.reportInputMismatch(getValueClass(), PublicIdProperty.REFUSAL);
            }
        }
    }
}
