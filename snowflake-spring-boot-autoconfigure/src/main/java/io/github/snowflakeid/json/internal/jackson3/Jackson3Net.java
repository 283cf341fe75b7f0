package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonFormat.Shape;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers.Mode;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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
        ClassValue<Map<String, Shape>> shapes = new ClassValue<>() {
            @Override
            protected Map<String, Shape> computeValue(Class<?> type) {
                JavaType bean = given.constructType(type);
                ClassIntrospector classes = given.serializationConfig().classIntrospectorInstance();
                return classes
                        .introspectForSerialization(bean, classes.introspectClassAnnotations(bean))
                        .findProperties()
                        .stream()
                        .filter(each ->
                                each.couldSerialize() && each.getAccessor().hasAnnotation(JsonFormat.class))
                        .collect(Collectors.toUnmodifiableMap(
                                BeanPropertyDefinition::getName,
                                each -> each.getAccessor()
                                        .getAnnotation(JsonFormat.class)
                                        .shape()));
            }
        };
        boolean numeric = !given.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS);
        JsonFactoryBuilder settings = given.tokenStreamFactory()
                .rebuild()
                .addDecorator((own, out) -> numeric && !isOurs(out) && applies.getAsBoolean()
                        ? new Filter(out, new Check(rule, shapes))
                        : out);
        JsonFactory factory = new JsonFactory(settings) {
            private static final long serialVersionUID = 1L;

            /** A subclass of the usual generator saves the filter's extra call for each token. */
            @Override
            protected JsonGenerator _createUTF8Generator(ObjectWriteContext mapper, IOContext io, OutputStream body) {
                if (!numeric || !applies.getAsBoolean()) {
                    return super._createUTF8Generator(mapper, io, body);
                }
                Check check = new Check(rule, shapes);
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
        return new Copy(given, factory).build();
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
            for (TokenStreamContext at = out.streamWriteContext(); at != null; at = at.getParent()) {
                Object owner = at.currentValue();
                if (at.inObject() && owner != null && owner.getClass() != plain && at.hasCurrentName()) {
                    Map<String, Shape> declared = shapes.get(owner.getClass());
                    plain = declared.isEmpty() ? owner.getClass() : plain;
                    Shape shape = declared.getOrDefault(at.currentName(), Shape.ANY);
                    if (shape.isNumeric() || (orText && shape == Shape.STRING)) {
                        return true;
                    }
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
