package io.github.snowflakeid.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.impl.SimpleBeanPropertyFilter;
import com.fasterxml.jackson.databind.ser.impl.SimpleFilterProvider;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperBuilder;

/** Ways in which applications set Jackson up. Each is a module for Jackson 2 and one for 3, and Boot takes its own. */
enum OwnJackson {
    USUAL,
    LONGS_FORMATTED_AS_STRINGS,
    OWN_SERIALIZER_OF_LONGS,
    DEFAULT_TYPING;

    /** Only the application's module knows how to write this. */
    record Money(long cents) {}

    static final class Module2 extends SimpleModule {
        private static final long serialVersionUID = 1L;
        private final OwnJackson way;

        Module2(OwnJackson way) {
            super("own");
            this.way = way;
            addSerializer(Money.class, new JsonSerializer<Money>() {
                @Override
                public void serialize(Money money, JsonGenerator out, SerializerProvider provider) throws IOException {
                    out.writeStartArray();
                    out.writeString("EUR");
                    out.writeNumber(money.cents());
                    out.writeEndArray();
                }
            });
            if (way == OWN_SERIALIZER_OF_LONGS) {
                addSerializer(Long.class, ToStringSerializer.instance);
            }
        }

        @Override
        public void setupModule(com.fasterxml.jackson.databind.Module.SetupContext context) {
            super.setupModule(context);
            ObjectMapper mapper = context.getOwner();
            mapper.setFilterProvider(
                    new SimpleFilterProvider().addFilter("own", SimpleBeanPropertyFilter.serializeAllExcept("secret")));
            if (way == LONGS_FORMATTED_AS_STRINGS) {
                context.configOverride(Long.class).setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING));
            }
            if (way == DEFAULT_TYPING) {
                mapper.activateDefaultTyping(
                        BasicPolymorphicTypeValidator.builder()
                                .allowIfSubType("java.")
                                .build(),
                        ObjectMapper.DefaultTyping.JAVA_LANG_OBJECT,
                        JsonTypeInfo.As.PROPERTY);
            }
        }
    }

    static final class Module3 extends tools.jackson.databind.module.SimpleModule {
        private static final long serialVersionUID = 1L;
        private final OwnJackson way;

        Module3(OwnJackson way) {
            super("own");
            this.way = way;
            addSerializer(Money.class, new ValueSerializer<Money>() {
                @Override
                public void serialize(Money money, tools.jackson.core.JsonGenerator out, SerializationContext context) {
                    out.writeStartArray()
                            .writeString("EUR")
                            .writeNumber(money.cents())
                            .writeEndArray();
                }
            });
            if (way == OWN_SERIALIZER_OF_LONGS) {
                addSerializer(Long.class, tools.jackson.databind.ser.std.ToStringSerializer.instance);
            }
        }

        @Override
        public void setupModule(tools.jackson.databind.JacksonModule.SetupContext context) {
            super.setupModule(context);
            MapperBuilder<?, ?> mapper = (MapperBuilder<?, ?>) context.getOwner();
            mapper.filterProvider(new tools.jackson.databind.ser.std.SimpleFilterProvider()
                    .addFilter(
                            "own",
                            tools.jackson.databind.ser.std.SimpleBeanPropertyFilter.serializeAllExcept("secret")));
            if (way == LONGS_FORMATTED_AS_STRINGS) {
                context.configOverride(Long.class).setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING));
            }
            if (way == DEFAULT_TYPING) {
                mapper.activateDefaultTyping(
                        tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator.builder()
                                .allowIfSubType("java.")
                                .build(),
                        DefaultTyping.JAVA_LANG_OBJECT,
                        JsonTypeInfo.As.PROPERTY);
            }
        }
    }

    /** A property's own serializer. */
    static final class Hex2 extends JsonSerializer<Long> {
        @Override
        public void serialize(Long value, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(Long.toHexString(value));
        }
    }

    static final class Hex3 extends ValueSerializer<Long> {
        @Override
        public void serialize(Long value, tools.jackson.core.JsonGenerator out, SerializationContext context) {
            out.writeString(Long.toHexString(value));
        }
    }
}
