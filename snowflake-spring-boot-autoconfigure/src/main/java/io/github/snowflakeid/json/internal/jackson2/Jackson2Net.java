package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.MappingJsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.DefaultSerializerProvider;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Filters the numbers that Jackson 2 writes into a reply. */
public final class Jackson2Net implements UnsafeNumbers.Net {

    @Override
    public Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies) {
        if (!(mapper instanceof ObjectMapper given)
                || !"JSON".equals(Objects.requireNonNullElse(given.getFactory().getFormatName(), "JSON"))) {
            return mapper;
        }
        Map<Class<?>, Set<String>> known = new ConcurrentHashMap<>();
        Function<Class<?>, Set<String>> find = type -> numbersOf(type, given.getSerializationConfig());
        Check check = new Check(rule, type -> known.computeIfAbsent(type, find));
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
                        : new Filter(own.createGenerator(body, encoding), check);
            }

            /** A subclass of the usual generator saves the filter's extra call for each token, about 5% of a reply. */
            @Override
            protected JsonGenerator _createUTF8Generator(OutputStream body, IOContext context) {
                JsonGenerator out =
                        new UTF8JsonGenerator(context, own.getGeneratorFeatures(), given, body, _quoteChar) {
                            @Override
                            public void writeNumber(long value) throws IOException {
                                boolean usual = _cfgNumbersAsStrings;
                                _cfgNumbersAsStrings = usual || check.quotes(value, this);
                                super.writeNumber(value);
                                _cfgNumbersAsStrings = usual;
                            }
                        };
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

    /** The properties of a class that {@link JsonFormat} declares as numbers. */
    private static Set<String> numbersOf(Class<?> type, SerializationConfig config) {
        return config.introspect(config.constructType(type)).findProperties().stream()
                .filter(property -> property.couldSerialize()
                        && property.getAccessor().getAnnotation(JsonFormat.class) != null
                        && property.getAccessor()
                                .getAnnotation(JsonFormat.class)
                                .shape()
                                .isNumeric())
                .map(BeanPropertyDefinition::getName)
                .collect(Collectors.toUnmodifiableSet());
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

    private static final class Filter extends JsonGeneratorDelegate {

        private final Check check;

        Filter(JsonGenerator out, Check check) {
            super(out, false);
            this.check = check;
        }

        @Override
        @SuppressWarnings("deprecation") // Its successor cannot be switched on a generator.
        public void writeNumber(long value) throws IOException {
            if (!isEnabled(Feature.WRITE_NUMBERS_AS_STRINGS) && check.quotes(value, delegate)) {
                delegate.enable(Feature.WRITE_NUMBERS_AS_STRINGS).writeNumber(value);
                delegate.disable(Feature.WRITE_NUMBERS_AS_STRINGS);
            } else {
                delegate.writeNumber(value);
            }
        }

        @Override
        public void writeArray(long[] values, int offset, int length) throws IOException {
            writeStartArray(values, length);
            for (int i = 0; i < length; i++) {
                writeNumber(values[offset + i]);
            }
            writeEndArray();
        }
    }

    private record Check(UnsafeNumbers rule, Function<Class<?>, Set<String>> numbers) {

        boolean quotes(long value, JsonGenerator out) {
            if (!UnsafeNumbers.isUnsafe(value)) {
                return false;
            }
            for (JsonStreamContext at = out.getOutputContext(); at != null; at = at.getParent()) {
                Object owner = at.getCurrentValue();
                if (at.hasCurrentName()
                        && owner != null
                        && numbers.apply(owner.getClass()).contains(at.getCurrentName())) {
                    return false;
                }
            }
            try {
                return rule.quotes(() -> place(out.getOutputContext()));
            } catch (IllegalStateException refused) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                out.configure(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT, false);
                throw refused;
            }
        }

        private static String place(JsonStreamContext at) {
            return at.inArray()
                    ? place(at.getParent())
                    : UnsafeNumbers.place(at.getCurrentValue(), at.getCurrentName());
        }
    }
}
