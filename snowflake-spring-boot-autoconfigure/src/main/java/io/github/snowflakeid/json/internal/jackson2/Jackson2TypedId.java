package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How Jackson 2 writes and reads a typed ID. Where the public form is null, the text is the decimal number. */
@SuppressWarnings("serial")
public final class Jackson2TypedId {
    private Jackson2TypedId() {}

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

    public static final class KeyWriter extends JsonSerializer<Object> {
        private final @Nullable PublicIdProperty form;

        /** The annotation names this, so it also meets the keys of a map whose values are IDs. */
        public KeyWriter() {
            this(null);
        }

        KeyWriter(@Nullable PublicIdProperty form) {
            this.form = form;
        }

        @Override
        public void serialize(Object key, JsonGenerator out, SerializerProvider context) throws IOException {
            JsonSerializer<Object> usual = form != null ? this : context.findKeySerializer(key.getClass(), null);
            if (usual instanceof KeyWriter typed) {
                out.writeFieldName(ValueClasses.toText(key, typed.form));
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
        public Object deserializeKey(String text, DeserializationContext context) throws IOException {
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
        public ValueInstantiator createContextual(DeserializationContext context, BeanDescription bean) {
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
        public @Nullable Object createUsingDelegate(DeserializationContext context, @Nullable Object id)
                throws IOException {
            try {
                return id == null ? null : ValueClasses.box((Long) id, getValueClass());
            } catch (IllegalArgumentException e) {
                return context.reportInputMismatch(getValueClass(), PublicIdProperty.REFUSAL);
            }
        }
    }
}
