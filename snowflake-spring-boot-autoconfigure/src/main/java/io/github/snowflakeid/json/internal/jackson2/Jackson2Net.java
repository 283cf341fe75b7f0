package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonFormat.Shape;
import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.MappingJsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.DefaultSerializerProvider;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers.Mode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Filters the numbers that Jackson 2 writes into a reply. */
public final class Jackson2Net implements UnsafeNumbers.Net {

    @Override
    public Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies) {
        if (!(mapper instanceof ObjectMapper given)
                || !"JSON".equals(Objects.requireNonNullElse(given.getFactory().getFormatName(), "JSON"))) {
            return mapper;
        }
        Formats formats = new Formats();
        given.setSerializerFactory(given.getSerializerFactory().withSerializerModifier(formats));
        // The formats of a class that the mapper has already written would otherwise stay unknown.
        ((DefaultSerializerProvider) given.getSerializerProvider()).flushCachedSerializers();
        JsonFactory own = given.getFactory();
        boolean isPlain = own.getClass() == JsonFactory.class || own.getClass() == MappingJsonFactory.class;
        return new View(given, new JsonFactory(own, given) {
            private static final long serialVersionUID = 1L;

            @Override
            public JsonGenerator createGenerator(OutputStream body, JsonEncoding encoding) throws IOException {
                if (!applies.getAsBoolean()) {
                    return own.createGenerator(body, encoding);
                }
                return isPlain && encoding == JsonEncoding.UTF8
                        ? super.createGenerator(body, encoding)
                        : new Check(rule, formats).filter(own.createGenerator(body, encoding));
            }

            @Override
            protected JsonGenerator _createUTF8Generator(OutputStream body, IOContext context) {
                JsonGenerator out = new Check(rule, formats)
                        .generator(context, own.getGeneratorFeatures(), given, body, _quoteChar);
                if (_maximumNonEscapedChar > 0) {
                    out.setHighestNonEscapedChar(_maximumNonEscapedChar);
                }
                if (own.getCharacterEscapes() != null) {
                    out.setCharacterEscapes(own.getCharacterEscapes());
                }
                return _decorate(out.setRootValueSeparator(_rootValueSeparator));
            }
        });
    }

    /** The application's mapper with another factory. A copy would miss later changes, and many subclasses cannot be copied. */
    private static final class View extends ObjectMapper {
        private static final long serialVersionUID = 1L;

        private final ObjectMapper given;

        View(ObjectMapper given, JsonFactory factory) {
            super(factory, (DefaultSerializerProvider) given.getSerializerProvider(), (DefaultDeserializationContext)
                    given.getDeserializationContext());
            this.given = given;
            setTypeFactory(given.getTypeFactory()).setSerializerFactory(given.getSerializerFactory());
            setConfig(given.getSerializationConfig()).setConfig(given.getDeserializationConfig());
            setInjectableValues(given.getInjectableValues());
        }

        @Override
        public ObjectWriter writer() {
            return given.writer();
        }

        @Override
        public ObjectWriter writerWithView(Class<?> view) {
            return given.writerWithView(view);
        }

        @Override
        public ObjectReader reader() {
            return given.reader();
        }

        @Override
        public ObjectReader readerWithView(Class<?> view) {
            return given.readerWithView(view);
        }
    }

    /**
     * Notes each property that has a {@link JsonFormat}, when Jackson first meets its class. It changes none. Most
     * applications declare no number in this way, and their IDs then need no look-up.
     */
    @SuppressWarnings("serial")
    private static final class Formats extends BeanSerializerModifier {
        /** For each name, the classes that declare a property of that name. */
        final Map<String, Set<Class<?>>> numbers = new ConcurrentHashMap<>();

        final Map<String, Set<Class<?>>> texts = new ConcurrentHashMap<>();

        @Override
        public List<BeanPropertyWriter> changeProperties(
                SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
            for (BeanPropertyWriter property : properties) {
                JsonFormat format = property.getAnnotation(JsonFormat.class);
                if (format != null && (format.shape().isNumeric() || format.shape() == Shape.STRING)) {
                    (format.shape().isNumeric() ? numbers : texts)
                            .computeIfAbsent(property.getName(), name -> ConcurrentHashMap.newKeySet())
                            .add(bean.getBeanClass());
                }
            }
            return properties;
        }
    }

    /** Applies the rule at a generator's present place. */
    private record Check(UnsafeNumbers rule, Formats formats) {

        /** A subclass of the usual generator saves the filter's extra call for each token. */
        JsonGenerator generator(IOContext context, int features, ObjectMapper mapper, OutputStream body, char quote) {
            return new UTF8JsonGenerator(context, features, mapper, body, quote) {
                @Override
                public void writeNumber(long value) throws IOException {
                    boolean usual = _cfgNumbersAsStrings;
                    _cfgNumbersAsStrings = usual || quotes(value, this);
                    super.writeNumber(value);
                    _cfgNumbersAsStrings = usual;
                }

                @Override
                public void writeFieldId(long key) throws IOException {
                    super.writeFieldId(key(key, this));
                }
            };
        }

        /** Serves an application's own factory, and encodings other than UTF-8. */
        JsonGenerator filter(JsonGenerator out) {
            return new JsonGeneratorDelegate(out, false) {
                @Override
                @SuppressWarnings("deprecation") // Its successor cannot be switched on a generator.
                public void writeNumber(long value) throws IOException {
                    if (!isEnabled(Feature.WRITE_NUMBERS_AS_STRINGS) && quotes(value, delegate)) {
                        delegate.enable(Feature.WRITE_NUMBERS_AS_STRINGS).writeNumber(value);
                        delegate.disable(Feature.WRITE_NUMBERS_AS_STRINGS);
                    } else {
                        delegate.writeNumber(value);
                    }
                }

                @Override
                public void writeFieldId(long key) throws IOException {
                    delegate.writeFieldId(key(key, delegate));
                }

                @Override
                public void writeArray(long[] values, int offset, int length) throws IOException {
                    writeStartArray(values, length);
                    for (int i = 0; i < length; i++) {
                        writeNumber(values[offset + i]);
                    }
                    writeEndArray();
                }
            };
        }

        boolean quotes(long value, JsonGenerator out) {
            boolean undeclared = UnsafeNumbers.isUnsafe(value) && !isIn(formats.numbers, out);
            if (undeclared && rule.mode() != Mode.STRING) {
                report(out);
                return false;
            }
            return undeclared;
        }

        /** A map's key is text, which nobody rounds, but it can still show an ID. */
        long key(long key, JsonGenerator out) {
            if (rule.mode() == Mode.FAIL
                    && UnsafeNumbers.isUnsafe(key)
                    && !isIn(formats.numbers, out)
                    && !isIn(formats.texts, out)) {
                report(out);
            }
            return key;
        }

        private static boolean isIn(Map<String, Set<Class<?>>> declared, JsonGenerator out) {
            for (JsonStreamContext at = out.getOutputContext();
                    at != null && !declared.isEmpty();
                    at = at.getParent()) {
                Set<Class<?>> owners = at.hasCurrentName() ? declared.get(at.getCurrentName()) : null;
                Object owner = at.getCurrentValue();
                if (owners != null && owners.stream().anyMatch(type -> type.isInstance(owner))) {
                    return true;
                }
            }
            return false;
        }

        private void report(JsonGenerator out) {
            JsonStreamContext at = out.getOutputContext();
            while (!at.inRoot() && !at.hasCurrentName()) {
                at = at.getParent();
            }
            if (rule.mode() == Mode.FAIL) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                out.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
            }
            rule.report(at.getCurrentValue(), at.getCurrentName());
        }
    }
}
