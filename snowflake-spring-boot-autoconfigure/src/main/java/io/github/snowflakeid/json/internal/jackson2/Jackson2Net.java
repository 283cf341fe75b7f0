package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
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
        return new View(given, new JsonFactory(given.getFactory(), given) {
            private static final long serialVersionUID = 1L;

            @Override
            public JsonGenerator createGenerator(OutputStream body, JsonEncoding encoding) throws IOException {
                JsonGenerator out = given.getFactory().createGenerator(body, encoding);
                return applies.getAsBoolean() ? new Filter(out, rule, type -> known.computeIfAbsent(type, find)) : out;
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
                .collect(Collectors.toSet());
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
        private final UnsafeNumbers rule;
        private final Function<Class<?>, Set<String>> numbers;

        Filter(JsonGenerator out, UnsafeNumbers rule, Function<Class<?>, Set<String>> numbers) {
            super(out, false);
            this.rule = rule;
            this.numbers = numbers;
        }

        @Override
        @SuppressWarnings("deprecation") // Its successor cannot be switched on a generator.
        public void writeNumber(long value) throws IOException {
            if (UnsafeNumbers.isUnsafe(value) && !isEnabled(Feature.WRITE_NUMBERS_AS_STRINGS) && quotes()) {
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

        private boolean quotes() {
            for (JsonStreamContext at = getOutputContext(); at != null; at = at.getParent()) {
                Object owner = at.getCurrentValue();
                if (at.hasCurrentName()
                        && owner != null
                        && numbers.apply(owner.getClass()).contains(at.getCurrentName())) {
                    return false;
                }
            }
            try {
                return rule.quotes(this::place);
            } catch (IllegalStateException refused) {
                // Jackson would close the open brackets, and half a reply would then look whole.
                delegate.configure(Feature.AUTO_CLOSE_JSON_CONTENT, false);
                throw refused;
            }
        }

        private String place() {
            JsonStreamContext at = getOutputContext();
            while (at.inArray()) {
                at = at.getParent();
            }
            return UnsafeNumbers.place(at.getCurrentValue(), at.getCurrentName());
        }
    }
}
