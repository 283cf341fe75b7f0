package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.NumberSerializer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Module;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.testing.Contexts;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.beans.BeanUtils;
import tools.jackson.databind.json.JsonMapper;

/** Runs the same cases on Jackson 2 and 3. In the JSON here, an apostrophe is a quote and # is an ID. */
@SuppressWarnings("ArrayRecordComponent")
class JacksonTest {

    private static final long ID = 653247040368672768L;
    private static final PublicIds IDS = PublicIds.of(List.of("AAECAwQFBgcICQoLDA0ODw=="));
    private static final String TEXT = IDS.encode("ord", ID);
    private static final List<String> NAMES = List.of("id", "*Id", "ids", "*Ids");
    private static final StringIdSwitch ON = new StringIdSwitch(true, NAMES);

    interface Writer {
        String write(Object value) throws Exception;
    }

    interface Reader {
        Object read(String json, Class<?> type) throws Exception;
    }

    record Mapper(Writer writer, Reader reader) {
        String write(Object value) throws Exception {
            return writer.write(value).replace('"', '\'');
        }

        Object read(String json, Class<?> type) throws Exception {
            return reader.read(json.replace('\'', '"'), type);
        }

        String rewrite(String json, Class<?> type) throws Exception {
            return write(read(json, type));
        }
    }

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @tools.jackson.databind.annotation.JsonNaming(
            tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Switched(
            long id,
            Long userId,
            List<Long> ids,
            long[] rawIds,
            Long[] boxIds,
            Optional<Long> parentId,
            @SnowflakeId long key,
            long paid,
            int shopId,
            Object anyId) {}

    @SuppressWarnings("serial")
    static class Numbers2 extends NumberSerializer {
        Numbers2() {
            super(Long.class);
        }
    }

    static class Numbers3 extends tools.jackson.databind.ser.jdk.NumberSerializer {
        Numbers3() {
            super(Long.class);
        }
    }

    record Overruled(
            @JsonStringId @JsonFormat(shape = JsonFormat.Shape.NUMBER)
            long id) {}

    record Own(
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) long id,

            @JsonSerialize(using = Numbers2.class)
            @tools.jackson.databind.annotation.JsonSerialize(using = Numbers3.class)
            Long userId) {}

    static class Renamed {
        @JsonProperty("ref")
        public long getOrderId() {
            return ID;
        }
    }

    record Wrapper(@JsonValue long value) {}

    record Annotated(
            @JsonStringId long[] array,
            @JsonStringId List<long[]> nested,
            @JsonStringId Wrapper wrapper) {}

    record Typed(
            @JsonStringId @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
            Object value) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Sparse(
            List<Long> ids,
            @JsonStringId long[] array,
            @PublicId("ord") List<Long> list,
            @PublicId("ord") Optional<Long> optional) {}

    record Reply<T>(long createdBy, T data) {}

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    record Linked(@PublicId("ord") long id) {}

    record One(@PublicId("ord") Long id) {}

    record Many(
            @PublicId("ord") long id,
            @PublicId("ord") List<Long> list,
            @PublicId("ord") Set<Long> set,
            @PublicId("ord") long[] array,
            @PublicId("ord") Long[] boxes,
            @PublicId("ord") Optional<Long> optional) {}

    record Lists(
            @PublicId("ord") List<Long> list,
            @PublicId("ord") long[] array) {}

    static class Bean {
        @PublicId("ord")
        private long id;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }
    }

    static class Created {
        public final long id;

        @JsonCreator
        Created(@JsonProperty("id") @PublicId("ord") long id) {
            this.id = id;
        }
    }

    record Hidden(@JsonValue @PublicId("ord") long value) {}

    record AlsoString(@PublicId("ord") @JsonStringId long id) {}

    record Named(
            @PublicId("ord") @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
            Long id) {}

    record OnString(@PublicId("ord") String id) {}

    record OnInt(@PublicId("ord") int id) {}

    record OnMap(@PublicId("ord") Map<Long, Long> id) {}

    record BadPrefix(@PublicId("Ord") long id) {}

    /** The class that Kotlin makes for a property of a value class, except for the getter's name. */
    private static final Class<?> MANGLED = mangle();

    private static Class<?> mangle() {
        try (InputStream in = JacksonTest.class.getResourceAsStream("JacksonTestValueClass.class")) {
            ClassWriter out = new ClassWriter(0);
            ClassVisitor renaming = new ClassVisitor(SpringAsmInfo.ASM_VERSION, out) {
                @Override
                public MethodVisitor visitMethod(
                        int access, String name, String type, String signature, String[] thrown) {
                    return super.visitMethod(
                            access, name.startsWith("get") ? name + "-a1" : name, type, signature, thrown);
                }
            };
            new ClassReader(in).accept(renaming, 0);
            return MethodHandles.lookup().defineClass(out.toByteArray());
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    abstract static class Cases {

        private final Random random = new Random(13);
        private final Mapper mapper = mapper(ON, IDS);

        abstract Mapper mapper(StringIdSwitch strings, PublicIds ids);

        abstract Mapper bare();

        @Test
        void theSwitchGoesByTheDeclarationAndReadsEitherForm() throws Exception {
            Mapper off = mapper(new StringIdSwitch(false, NAMES), IDS);
            for (int i = 0; i < 300; i++) {
                String id = Long.toString(random.nextLong() >>> random.nextInt(1, 64));
                String json =
                        "{'id':'#','user_id':'#','ids':['#',null],'raw_ids':['#'],'box_ids':['#'],'parent_id':'#','key':'#','paid':#,'shop_id':1,'any_id':#}";
                String strings = json.replace("#", id);
                String numbers = json.replace("'#'", "#").replace("#", id);

                assertThat(mapper.rewrite(strings, Switched.class)).isEqualTo(strings);
                assertThat(mapper.rewrite(numbers, Switched.class)).isEqualTo(strings);
                assertThat(off.rewrite(strings, Switched.class)).isEqualTo(numbers);
            }
            assertThat(mapper.write(new Renamed())).isEqualTo("{'ref':'" + ID + "'}");
        }

        @Test
        void aPropertysOwnFormatOrSerializerWins() throws Exception {
            assertThat(bare().write(new Overruled(1))).isEqualTo("{'id':1}");
            assertThat(mapper.write(new Own(1, 2L))).isEqualTo("{'id':1,'userId':2}");
        }

        @Test
        void theAnnotationCoversArraysAndWrappersOnAnyMapper() throws Exception {
            for (Mapper each : List.of(mapper, bare())) {
                assertThat(each.write(new Annotated(new long[] {1, 2}, List.of(new long[] {3}), new Wrapper(4))))
                        .isEqualTo("{'array':['1','2'],'nested':[['3']],'wrapper':'4'}");
                assertThat(each.write(new Typed(5L))).contains("'5'");
            }
        }

        @Test
        void aMangledGetterFollowsItsField() throws Exception {
            assertThat(mapper.write(BeanUtils.instantiateClass(MANGLED)))
                    .contains("'id-a1':'1'", "'key-a1':'2'", "'order-a1':'" + IDS.encode("ord", 3) + "'");
        }

        @Test
        void aReferenceToAPublicIdIsRefused() {
            assertThatThrownBy(() -> mapper.write(new Linked(ID))).hasMessageContaining("@JsonIdentityInfo");
        }

        @Test
        void emptyValuesCanStillBeLeftOut() throws Exception {
            assertThat(mapper.write(new Sparse(List.of(), new long[0], List.of(), Optional.empty())))
                    .isEqualTo("{}");
        }

        @Test
        void publicIdsRoundTrip() throws Exception {
            for (int i = 0; i < 300; i++) {
                long id = random.nextLong() >>> random.nextInt(1, 64);
                String text = IDS.encode("ord", id);
                String json = "{'id':'#','list':['#',null],'set':['#'],'array':['#'],'boxes':['#'],'optional':'#'}"
                        .replace("#", text);
                Many many = (Many) mapper.read(json, Many.class);

                assertThat(List.of(
                                many.id(),
                                many.list().get(0),
                                many.array()[0],
                                many.boxes()[0],
                                many.optional().orElseThrow()))
                        .containsOnly(id);
                assertThat(many.set()).containsExactly(id);
                assertThat(mapper.write(many)).isEqualTo(json);
                for (Class<?> type : List.of(One.class, Bean.class, Created.class)) {
                    assertThat(mapper.rewrite("{'id':'" + text + "'}", type)).isEqualTo("{'id':'" + text + "'}");
                }
                assertThat(mapper.rewrite("'" + text + "'", Hidden.class)).isEqualTo("'" + text + "'");
            }
        }

        @Test
        void nullsStayNull() throws Exception {
            String json = "{'id':'" + TEXT + "','list':null,'set':null,'array':null,'boxes':null,'optional':null}";

            assertThat(mapper.rewrite(json, Many.class)).isEqualTo(json);
            assertThat(((Many) mapper.read(json, Many.class)).optional()).isEmpty();
            assertThat(mapper.rewrite("{}", One.class)).isEqualTo("{'id':null}");
        }

        @Test
        void anythingElseIsMismatchedInputWithNoDetail() {
            for (int i = 0; i < 200; i++) {
                long id = random.nextLong() >>> 1;
                StringBuilder forged = new StringBuilder(IDS.encode("ord", id));
                int at = random.nextInt(forged.length());
                forged.setCharAt(at, forged.charAt(at) == 'x' ? 'y' : 'x');
                String foreign = IDS.encode("usr", id);
                for (String value : List.of(
                        "" + id,
                        "'" + id + "'",
                        "'" + forged + "'",
                        "'" + foreign + "'",
                        "'" + foreign.replace("usr_", "ord_") + "'")) {
                    assertRefused(
                            "{'id':" + value + "}",
                            List.of(One.class, Bean.class, Created.class).get(i % 3));
                    assertRefused("{'list':['" + TEXT + "'," + value + "]}", Lists.class);
                }
            }
            for (String value :
                    List.of("''", "true", "1.5", "{}", "['" + TEXT + "']", "'" + "a".repeat(1 << 20) + "'")) {
                assertRefused("{'id':" + value + "}", One.class);
            }
            assertRefused("{'list':'" + TEXT + "'}", Lists.class);
            assertThatThrownBy(() -> mapper.read("" + ID, Hidden.class))
                    .hasMessageStartingWith("The value is not a valid ID.");
            assertRefused("{'array':[null]}", Lists.class);
        }

        @Test
        void theNameOfATypeLetsNoRawIdIn() {
            assertRefused("{'id':['java.lang.Long'," + ID + "]}", Named.class);
        }

        @Test
        void aBareMapperFails() {
            assertWrong(() -> bare().write(new One(ID)), "lacks the Snowflake module");
            assertWrong(() -> bare().read("{'id':1}", One.class), "lacks the Snowflake module");
            assertWrong(() -> bare().read("{'id':1}", Bean.class), "lacks the Snowflake module");
        }

        @Test
        void aPublicIdThatIsAlsoAStringIdIsNeverShownRaw() throws Exception {
            assertThat(mapper.write(new AlsoString(ID))).isEqualTo("{'id':'" + TEXT + "'}");
            assertWrong(() -> bare().write(new AlsoString(ID)), "lacks the Snowflake module");
        }

        @Test
        void aMissingKeyIsNotTheClientsFault(@TempDir Path directory) {
            Contexts.runner(directory).run(context -> {
                Mapper keyless = mapper(ON, context.getBean(PublicIds.class));
                assertWrong(() -> keyless.write(new One(ID)), "snowflake.public-id.keys");
                assertWrong(() -> keyless.read("{'id':'" + TEXT + "'}", One.class), "snowflake.public-id.keys");
            });
        }

        @Test
        void misuseIsAClearError() {
            for (Object value : List.of(new OnString("1"), new OnInt(1), new OnMap(Map.of(1L, 1L)))) {
                assertWrong(() -> mapper.write(value), value.getClass().getName() + ".id");
                assertWrong(() -> mapper.read("{'id':'" + TEXT + "'}", value.getClass()), "does not suit");
            }
            assertWrong(() -> mapper.write(Map.of(new Hidden(ID), 1)), "map key");
            assertThatThrownBy(() -> mapper.read("{'map':{'" + ID + "':1}}", HiddenKeys.class))
                    .hasMessageContaining("Key deserializer");
            assertWrong(() -> mapper.read("{'id':'" + TEXT + "'}", BadPrefix.class), "1 to 16");
        }

        private void assertRefused(String json, Class<?> type) {
            Throwable refusal = catchThrowable(() -> mapper.read(json, type));
            assertThat(refusal).hasNoCause().hasMessageStartingWith("The value is not a valid ID.\n");
            assertThat(refusal.getClass().getSimpleName()).isEqualTo("MismatchedInputException");
        }

        private static void assertWrong(Callable<?> use, String message) {
            assertThatThrownBy(use::call)
                    .hasMessageContaining(message)
                    .matches(e -> e.getClass().getSimpleName().equals("InvalidDefinitionException"));
        }
    }

    record HiddenKeys(Map<Hidden, Integer> map) {}

    @Nested
    class Jackson2 extends Cases {

        @Override
        Mapper mapper(StringIdSwitch strings, PublicIds ids) {
            ObjectMapper mapper =
                    new ObjectMapper().registerModules(new Jackson2Module(strings, ids), new Jdk8Module());
            return new Mapper(mapper::writeValueAsString, mapper::readValue);
        }

        @Override
        Mapper bare() {
            ObjectMapper mapper = new ObjectMapper();
            return new Mapper(mapper::writeValueAsString, mapper::readValue);
        }
    }

    @Nested
    class Jackson3 extends Cases {

        @Override
        Mapper mapper(StringIdSwitch strings, PublicIds ids) {
            JsonMapper mapper = JsonMapper.builder()
                    .addModule(new Jackson3Module(strings, ids))
                    .build();
            return new Mapper(mapper::writeValueAsString, mapper::readValue);
        }

        @Override
        Mapper bare() {
            JsonMapper mapper = new JsonMapper();
            return new Mapper(mapper::writeValueAsString, mapper::readValue);
        }
    }
}

/** It is loaded only with its getters renamed. */
class JacksonTestValueClass {
    private long id = 1;

    @JsonStringId
    private long key = 2;

    @PublicId("ord")
    private long order = 3;

    public long getId() {
        return id;
    }

    public long getKey() {
        return key;
    }

    public long getOrder() {
        return order;
    }
}
