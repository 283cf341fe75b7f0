package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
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
        boolean numeric = !given.isEnabled(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS);
        JsonFactory factory = given.tokenStreamFactory()
                .rebuild()
                .addDecorator((own, out) -> numeric && applies.getAsBoolean()
                        ? new Filter(out, rule, type -> known.computeIfAbsent(type, find))
                        : out)
                .build();
        return new Copy(given, factory).build();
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
                .collect(Collectors.toSet());
    }

    /** Only a subclass of the builder can give a mapper's copy another factory. */
    private static final class Copy extends JsonMapper.Builder {
        Copy(JsonMapper given, JsonFactory factory) {
            super((StateImpl) given.rebuild().saveStateApplyModules());
            _streamFactory = factory;
        }
    }

    private static final class Filter extends JsonGeneratorDelegate {
        private final UnsafeNumbers rule;
        private final Function<Class<?>, Set<String>> numbers;
        private final char[] digits = new char[20];

        Filter(JsonGenerator out, UnsafeNumbers rule, Function<Class<?>, Set<String>> numbers) {
            super(out, false);
            this.rule = rule;
            this.numbers = numbers;
        }

        @Override
        public JsonGenerator writeNumber(long value) {
            if (UnsafeNumbers.isUnsafe(value) && quotes()) {
                delegate.writeString(digits, 0, NumberOutput.outputLong(value, digits, 0));
            } else {
                delegate.writeNumber(value);
            }
            return this;
        }

        @Override
        public JsonGenerator writeArray(long[] values, int offset, int length) {
            writeStartArray(values, length);
            for (int i = 0; i < length; i++) {
                writeNumber(values[offset + i]);
            }
            return writeEndArray();
        }

        private boolean quotes() {
            for (TokenStreamContext at = streamWriteContext(); at != null; at = at.getParent()) {
                Object owner = at.currentValue();
                if (at.hasCurrentName()
                        && owner != null
                        && numbers.apply(owner.getClass()).contains(at.currentName())) {
                    return false;
                }
            }
            try {
                return rule.quotes(this::place);
            } catch (IllegalStateException refused) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                delegate.configure(StreamWriteFeature.AUTO_CLOSE_CONTENT, false);
                throw refused;
            }
        }

        private String place() {
            TokenStreamContext at = streamWriteContext();
            while (at.inArray()) {
                at = at.getParent();
            }
            return UnsafeNumbers.place(at.currentValue(), at.currentName());
        }
    }
}
