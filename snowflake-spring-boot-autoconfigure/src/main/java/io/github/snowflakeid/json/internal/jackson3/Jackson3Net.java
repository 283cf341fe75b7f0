package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonFormat.Shape;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers.Mode;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.json.UTF8JsonGenerator;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Filters the numbers that Jackson 3 writes into a reply. */
public final class Jackson3Net implements UnsafeNumbers.Net {

    @Override
    public Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies) {
        if (!(mapper instanceof JsonMapper given)) {
            return mapper;
        }
        Formats formats = new Formats();
        boolean numeric = !given.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS);
        JsonFactoryBuilder settings = given.tokenStreamFactory()
                .rebuild()
                .addDecorator((own, out) -> numeric && !isOurs(out) && applies.getAsBoolean()
                        ? new Filter(out, new Check(rule, formats))
                        : out);
        JsonFactory factory = new JsonFactory(settings) {
            private static final long serialVersionUID = 1L;

            /** A subclass of the usual generator saves the filter's extra call for each token. */
            @Override
            protected JsonGenerator _createUTF8Generator(ObjectWriteContext mapper, IOContext io, OutputStream body) {
                if (!numeric || !applies.getAsBoolean()) {
                    return super._createUTF8Generator(mapper, io, body);
                }
                Check check = new Check(rule, formats);
                CharacterEscapes escapes = mapper.getCharacterEscapes();
                return new UTF8JsonGenerator(
                        mapper,
                        io,
                        mapper.getStreamWriteFeatures(_streamWriteFeatures),
                        mapper.getFormatWriteFeatures(_formatWriteFeatures),
                        body,
                        mapper.getRootValueSeparator(_rootValueSeparator),
                        escapes != null ? escapes : _characterEscapes,
                        mapper.getPrettyPrinter(),
                        _maximumNonEscapedChar,
                        _quoteChar) {
                    private final byte[] digits = new byte[20];

                    @Override
                    public JsonGenerator writeNumber(long value) {
                        return check.quotes(value, this)
                                ? writeRawUTF8String(digits, 0, NumberOutput.outputLong(value, digits, 0))
                                : super.writeNumber(value);
                    }

                    @Override
                    public JsonGenerator writePropertyId(long key) {
                        return super.writePropertyId(check.key(key, this));
                    }
                };
            }
        };
        return new Copy(given, factory)
                .addModule(new SimpleModule().setSerializerModifier(formats))
                .build();
    }

    private static boolean isOurs(JsonGenerator out) {
        return out.getClass().getNestHost() == Jackson3Net.class;
    }

    /** Only a subclass of the builder can give a mapper's copy another factory. */
    private static final class Copy extends JsonMapper.Builder {
        Copy(JsonMapper given, JsonFactory factory) {
            super((StateImpl) given.rebuild().saveStateApplyModules());
            _streamFactory = factory;
        }
    }

    /** Serves an application's own decorators, and encodings other than UTF-8. */
    private static final class Filter extends JsonGeneratorDelegate {
        private final Check check;

        Filter(JsonGenerator out, Check check) {
            super(out, false);
            this.check = check;
        }

        @Override
        public JsonGenerator writeNumber(long value) {
            return check.quotes(value, delegate) ? writeString(Long.toString(value)) : super.writeNumber(value);
        }

        @Override
        public JsonGenerator writePropertyId(long key) {
            return super.writePropertyId(check.key(key, delegate));
        }

        @Override
        public JsonGenerator writeArray(long[] values, int offset, int length) {
            writeStartArray(values, length);
            for (int i = 0; i < length; i++) {
                writeNumber(values[offset + i]);
            }
            return writeEndArray();
        }
    }

    /**
     * Notes each property that has a {@link JsonFormat}, when Jackson first meets its class. It changes none. Most
     * applications declare no number in this way, and their IDs then need no look-up.
     */
    @SuppressWarnings("serial")
    private static final class Formats extends ValueSerializerModifier {
        /** For each name, the classes that declare a property of that name. */
        final Map<String, Set<Class<?>>> numbers = new ConcurrentHashMap<>();

        final Map<String, Set<Class<?>>> texts = new ConcurrentHashMap<>();

        @Override
        public List<BeanPropertyWriter> changeProperties(
                SerializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyWriter> properties) {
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
            for (TokenStreamContext at = out.streamWriteContext();
                    at != null && !declared.isEmpty();
                    at = at.getParent()) {
                Set<Class<?>> owners = at.hasCurrentName() ? declared.get(at.currentName()) : null;
                Object owner = at.currentValue();
                if (owners != null && owners.stream().anyMatch(type -> type.isInstance(owner))) {
                    return true;
                }
            }
            return false;
        }

        private void report(JsonGenerator out) {
            TokenStreamContext at = out.streamWriteContext();
            while (!at.inRoot() && !at.hasCurrentName()) {
                at = at.getParent();
            }
            if (rule.mode() == Mode.FAIL) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                out.configure(StreamWriteFeature.AUTO_CLOSE_CONTENT, false);
            }
            rule.report(at.currentValue(), at.currentName());
        }
    }
}
