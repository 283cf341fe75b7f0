package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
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
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;

/** Filters the numbers that Jackson 3 writes into a reply. */
public final class Jackson3Net implements UnsafeNumbers.Net {

    @Override
    public Object around(Object mapper, UnsafeNumbers rule, BooleanSupplier applies) {
        if (!(mapper instanceof JsonMapper given)) {
            return mapper;
        }
        Map<Class<?>, Set<String>> known = new ConcurrentHashMap<>();
        Function<Class<?>, Set<String>> find = type -> numbersOf(type, given.serializationConfig());
        Check check = new Check(rule, type -> known.computeIfAbsent(type, find));
        boolean numeric = !given.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS);
        JsonFactoryBuilder settings = given.tokenStreamFactory()
                .rebuild()
                .addDecorator(
                        (own, out) -> numeric && !isOurs(out) && applies.getAsBoolean() ? new Filter(out, check) : out);
        JsonFactory factory = new JsonFactory(settings) {
            private static final long serialVersionUID = 1L;

            /** A subclass of the usual generator saves the filter's extra call for each token. */
            @Override
            protected JsonGenerator _createUTF8Generator(ObjectWriteContext mapper, IOContext io, OutputStream body) {
                if (!numeric || !applies.getAsBoolean()) {
                    return super._createUTF8Generator(mapper, io, body);
                }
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
                    private final char[] digits = new char[20];

                    @Override
                    public JsonGenerator writeNumber(long value) {
                        return check.quotes(value, this)
                                ? writeString(digits, 0, NumberOutput.outputLong(value, digits, 0))
                                : super.writeNumber(value);
                    }
                };
            }
        };
        return new Copy(given, factory).build();
    }

    private static boolean isOurs(JsonGenerator out) {
        return out.getClass().getNestHost() == Jackson3Net.class;
    }

    /** The properties of a class that {@link JsonFormat} declares as numbers. */
    private static Set<String> numbersOf(Class<?> type, SerializationConfig config) {
        JavaType bean = config.constructType(type);
        ClassIntrospector classes = config.classIntrospectorInstance();
        return classes
                .introspectForSerialization(bean, classes.introspectClassAnnotations(bean))
                .findProperties()
                .stream()
                .filter(property -> property.couldSerialize()
                        && property.getAccessor().getAnnotation(JsonFormat.class) != null
                        && property.getAccessor()
                                .getAnnotation(JsonFormat.class)
                                .shape()
                                .isNumeric())
                .map(BeanPropertyDefinition::getName)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Only a subclass of the builder can give a mapper's copy another factory. */
    private static final class Copy extends JsonMapper.Builder {
        Copy(JsonMapper given, JsonFactory factory) {
            super((StateImpl) given.rebuild().saveStateApplyModules());
            _streamFactory = factory;
        }
    }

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
        public JsonGenerator writeArray(long[] values, int offset, int length) {
            writeStartArray(values, length);
            for (int i = 0; i < length; i++) {
                writeNumber(values[offset + i]);
            }
            return writeEndArray();
        }
    }

    private record Check(UnsafeNumbers rule, Function<Class<?>, Set<String>> numbers) {

        boolean quotes(long value, JsonGenerator out) {
            if (!UnsafeNumbers.isUnsafe(value)) {
                return false;
            }
            for (TokenStreamContext at = out.streamWriteContext(); at != null; at = at.getParent()) {
                Object owner = at.currentValue();
                if (at.hasCurrentName()
                        && owner != null
                        && numbers.apply(owner.getClass()).contains(at.currentName())) {
                    return false;
                }
            }
            try {
                return rule.quotes(() -> place(out.streamWriteContext()));
            } catch (IllegalStateException refused) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                out.configure(StreamWriteFeature.AUTO_CLOSE_CONTENT, false);
                throw refused;
            }
        }

        private static String place(TokenStreamContext at) {
            return at.inArray() ? place(at.getParent()) : UnsafeNumbers.place(at.currentValue(), at.currentName());
        }
    }
}
