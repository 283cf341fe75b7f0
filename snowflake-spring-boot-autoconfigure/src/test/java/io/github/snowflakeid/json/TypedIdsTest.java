package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JacksonTest.Mapper;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Module;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.OverridingClassLoader;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.json.JsonMapper;

/** Each case runs on Jackson 2 and 3. In the JSON here, an apostrophe is a quote. */
class TypedIdsTest {
    private static final long ID = 653247040368672768L;
    private static final PublicIds IDS = PublicIds.of(List.of("AAECAwQFBgcICQoLDA0ODw=="));
    private static final String TEXT = IDS.encode("ord", ID);

    @PublicId("ord")
    record OrderId(long value) {
        OrderId {
            if (value == 0) {
                throw new IllegalArgumentException("zero");
            }
        }
    }

    @JsonStringId
    record UserId(Long value) {}

    record Places<T>(T id, List<T> list, Optional<T> maybe, Map<T, T> map, T none) {}

    record Both(Places<OrderId> orders, Places<UserId> users) {}

    record Plain(OrderId id, List<OrderId> ids, UserId userId) {}

    record Counts(Map<OrderId, Integer> counts) {}

    record Strings(@JsonStringId Map<Object, Long> values) {}

    record Any(
            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
            @JsonSubTypes({
                @JsonSubTypes.Type(value = OrderId.class, name = "order"),
                @JsonSubTypes.Type(value = UserId.class, name = "user")
            })
            Object value) {}

    record Component(@PublicId("ord") long value) {}

    record Twice(@PublicId("usr") UserId id) {}

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    record Linked(OrderId id) {}

    @PublicId("ord")
    record Pair(long a, long b) {}

    @JsonStringId
    record Small(int value) {}

    @JsonStringId
    static class NoRecord {
        public long value;
    }

    @PublicId("ord")
    @JsonStringId
    record Undecided(long value) {}

    private static Mapper mapper(int jackson, boolean module) {
        StringIdSwitch strings = new StringIdSwitch(true, List.of("id", "ids", "*Id"));
        if (jackson == 2) {
            ObjectMapper mapper = new ObjectMapper().registerModule(new Jdk8Module());
            if (module) {
                mapper.registerModule(new Jackson2Module(strings, IDS));
            }
            return new Mapper(mapper::writeValueAsString, mapper::readValue);
        }
        JsonMapper mapper = module
                ? JsonMapper.builder()
                        .addModule(new Jackson3Module(strings, IDS))
                        .build()
                : new JsonMapper();
        return new Mapper(mapper::writeValueAsString, mapper::readValue);
    }

    private static void assertRoundTrip(Mapper mapper, Object value, String json) throws Exception {
        String expected = json.replace("@", "'" + TEXT + "'").replace("#", "'" + ID + "'");
        assertThat(mapper.write(value)).isEqualTo(expected);
        assertThat(mapper.read(expected, value.getClass())).isEqualTo(value);
    }

    private static <T> Places<T> places(T id) {
        return new Places<>(id, List.of(id), Optional.of(id), Map.of(id, id), null);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aTypedIdIsOneTextWhereverItIs(int jackson) throws Exception {
        Mapper mapper = mapper(jackson, true);
        OrderId order = new OrderId(ID);
        UserId user = new UserId(ID);
        String places = "{'id':@,'list':[@],'maybe':@,'map':{@:@},'none':null}";

        assertRoundTrip(mapper, order, "@");
        assertRoundTrip(mapper, user, "#");
        assertRoundTrip(mapper, new OrderId[] {order}, "[@]");
        assertRoundTrip(mapper, new Plain(order, List.of(order), user), "{'id':@,'ids':[@],'userId':#}");
        assertRoundTrip(
                mapper,
                new Both(places(order), places(user)),
                "{'orders':" + places + ",'users':" + places.replace('@', '#') + "}");
        assertRoundTrip(mapper, new Any(order), "{'value':['order',@]}");
        assertRoundTrip(mapper, new Any(user), "{'value':['user',#]}");
        assertRoundTrip(mapper, new Component(ID), "{'value':@}");
        assertThat(mapper.read("" + ID, UserId.class)).isEqualTo(user);
        assertThat(mapper.write(Map.<Object, Object>of(order, user))).isEqualTo("{'" + TEXT + "':'" + ID + "'}");
        assertThat(mapper.write(new Strings(Map.of(order, 1L)))).isEqualTo("{'values':{'" + TEXT + "':'1'}}");
        Linked linked = new Linked(order);
        assertThat(mapper.write(List.of(linked, linked))).isEqualTo("[{'id':'" + TEXT + "'},'" + TEXT + "']");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anythingButItsPublicIdIsTheClientsFault(int jackson) {
        Mapper mapper = mapper(jackson, true);
        for (String text : List.of("" + ID, "", IDS.encode("usr", ID), IDS.encode("ord", 0))) {
            assertMismatch(mapper, "'" + text + "'", OrderId.class);
            assertMismatch(mapper, "{'counts':{'" + text + "':1}}", Counts.class);
        }
        assertMismatch(mapper, "" + ID, OrderId.class);
        assertMismatch(mapper, "{'value':" + ID + "}", OrderId.class);
    }

    private static void assertMismatch(Mapper mapper, String json, Class<?> type) {
        assertThatThrownBy(() -> mapper.read(json, type))
                .hasMessageContaining("not a valid ID")
                .matches(e -> e.getClass().getSimpleName().equals("MismatchedInputException"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aMapperWithoutTheModuleRefusesAPublicOneAndServesADecimalOne(int jackson) throws Exception {
        Mapper bare = mapper(jackson, false);
        OrderId order = new OrderId(ID);
        for (Object value : List.of(
                order,
                List.of(order),
                Map.of(order, 1),
                new Counts(Map.of(order, 1)),
                new Strings(Map.of(order, 1L)))) {
            assertThatThrownBy(() -> bare.write(value)).hasMessageContaining("lacks the Snowflake module");
        }
        assertThatThrownBy(() -> bare.read("{'value':1}", OrderId.class))
                .hasMessageContaining("lacks the Snowflake module");

        assertRoundTrip(bare, new UserId(ID), "#");
        assertThat(bare.write(Map.of(new UserId(1L), 2))).isEqualTo("{'1':2}");
        assertThat(bare.write(new Strings(Map.of("a", 1L)))).isEqualTo("{'values':{'a':'1'}}");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anAnnotationThatDoesNotSuitItsTypeIsRefused(int jackson) {
        Mapper mapper = mapper(jackson, true);
        for (Object value : List.of(new Pair(1, 2), new Small(1), new NoRecord(), new Undecided(1))) {
            assertThatThrownBy(() -> mapper.write(value))
                    .hasMessageContainingAll(value.getClass().getName(), "a record of one long");
        }
        assertThatThrownBy(() -> mapper.write(new Twice(new UserId(ID)))).hasMessageContaining("only on its type");
    }

    static class Absent {}

    static class Base<T> {}

    static class Holder<T extends Absent> extends Base<Absent> {
        transient List<Absent> list;
        transient Map<String, List<? extends Absent>> nested;
        transient List<T> bounded;

        @PublicId("ord")
        long id;

        Absent getAbsent() {
            return new Absent();
        }
    }

    static class Reply {
        Holder<?> holder;

        List<Absent> getAll() {
            return List.of();
        }
    }

    @Test
    void aMemberWhoseTypeIsAbsentHidesNoDeclaration() throws Exception {
        ClassLoader loader = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.startsWith(TypedIdsTest.class.getName());
            }

            @Override
            protected Class<?> loadClassForOverriding(String name) throws ClassNotFoundException {
                if (name.equals(Absent.class.getName())) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClassForOverriding(name);
            }
        };
        ResolvableType reply = ResolvableType.forClass(loader.loadClass(Reply.class.getName()));

        assertThat(Declarations.reached(reply, List.of(PublicId.class)).map(Class::getName))
                .contains(Holder.class.getName());
        assertThat(Declarations.reached(reply, List.of(JsonStringId.class))).isEmpty();
    }
}
