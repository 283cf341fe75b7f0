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
import com.fasterxml.jackson.databind.MappingJsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.DefaultSerializerProvider;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers.Mode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Filters the numbers that Jackson 2 writes into a reply. */
public final class Jackson2Net implements UnsafeNumbers.Net {

    @Override
    public Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies) {
        if (!(mapper instanceof ObjectMapper given)
                || !"JSON".equals(Objects.requireNonNullElse(given.getFactory().getFormatName(), "JSON"))) {
            return mapper;
        }
        ClassValue<Map<String, Shape>> shapes = new ClassValue<>() {
            @Override
            protected Map<String, Shape> computeValue(Class<?> type) {
                return given.getSerializationConfig().introspect(given.constructType(type)).findProperties().stream()
                        .filter(each ->
                                each.couldSerialize() && each.getAccessor().hasAnnotation(JsonFormat.class))
                        .collect(Collectors.toUnmodifiableMap(
                                BeanPropertyDefinition::getName,
                                each -> each.getAccessor()
                                        .getAnnotation(JsonFormat.class)
                                        .shape()));
            }
        };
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
                        : new Check(rule, shapes).filter(own.createGenerator(body, encoding));
            }

            @Override
            protected JsonGenerator _createUTF8Generator(OutputStream body, IOContext context) {
                JsonGenerator out =
                        new Check(rule, shapes).generator(context, own.getGeneratorFeatures(), given, body, _quoteChar);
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

    /** Applies the rule to one reply. The shapes are those that each class declares with {@link JsonFormat}, by property. */
    private static final class Check {
        private final UnsafeNumbers rule;
        private final ClassValue<Map<String, Shape>> shapes;

        /** The last class that declared no shape. A list of its instances then needs one look-up. */
        private @Nullable Class<?> plain;

        Check(UnsafeNumbers rule, ClassValue<Map<String, Shape>> shapes) {
            this.rule = rule;
            this.shapes = shapes;
        }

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
            boolean undeclared = UnsafeNumbers.isUnsafe(value) && !isDeclared(out, false);
            if (undeclared && rule.mode() != Mode.STRING) {
                report(out);
                return false;
            }
            return undeclared;
        }

        /** A map's key is text, which nobody rounds, but it can still show an ID. */
        long key(long key, JsonGenerator out) {
            if (rule.mode() == Mode.FAIL && UnsafeNumbers.isUnsafe(key) && !isDeclared(out, true)) {
                report(out);
            }
            return key;
        }

        private boolean isDeclared(JsonGenerator out, boolean orText) {
            for (JsonStreamContext at = out.getOutputContext(); at != null; at = at.getParent()) {
                Object owner = at.getCurrentValue();
                if (at.inObject() && owner != null && owner.getClass() != plain && at.hasCurrentName()) {
                    Map<String, Shape> declared = shapes.get(owner.getClass());
                    plain = declared.isEmpty() ? owner.getClass() : plain;
                    Shape shape = declared.getOrDefault(at.getCurrentName(), Shape.ANY);
                    if (shape.isNumeric() || (orText && shape == Shape.STRING)) {
                        return true;
                    }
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
