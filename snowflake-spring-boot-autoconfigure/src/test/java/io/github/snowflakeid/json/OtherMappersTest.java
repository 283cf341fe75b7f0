package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.datatype.hibernate6.Hibernate6Module;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JacksonTest.Writer;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Module;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import java.util.Map;
import org.hibernate.Hibernate;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.cfg.Configuration;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.thymeleaf.TemplateEngine;
import org.thymeleaf.context.Context;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The libraries that write JSON in a way of their own: Hibernate, its Jackson module, and Thymeleaf. */
class OtherMappersTest {
    private static final long ID = 653247040368672768L;
    private static final PublicIds IDS = PublicIds.of(List.of("AAECAwQFBgcICQoLDA0ODw=="));
    private static final String TEXT = IDS.encode("ord", ID);
    private static SessionFactory database;

    record Shown(@PublicId("ord") long order) {}

    record Stored(long order) {}

    @Entity(name = "Purchase")
    public static class Purchase {
        @Id
        @PublicId("ord")
        public Long id = ID;

        public long total = 5;
    }

    @Entity(name = "Shop")
    public static class Shop {
        @Id
        public Long id = ID;
    }

    @Entity(name = "Line")
    public static class Line {
        @Id
        public int number = 1;

        @ManyToOne(fetch = FetchType.LAZY)
        public Purchase purchase = new Purchase();

        @ManyToOne(fetch = FetchType.LAZY)
        public Shop shop = new Shop();
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        int id;

        @JdbcTypeCode(SqlTypes.JSON)
        Shown shown;

        @JdbcTypeCode(SqlTypes.JSON)
        Stored stored;
    }

    /** Stands in for Jackson 3's Hibernate module, and writes what that of Jackson 2 does. */
    static class Hibernate7ProxySerializer extends ValueSerializer<HibernateProxy> {
        @Override
        public void serialize(HibernateProxy proxy, JsonGenerator out, SerializationContext context) {
            LazyInitializer lazy = proxy.getHibernateLazyInitializer();
            context.writeValue(
                    out, lazy.isUninitialized() ? Map.of("id", lazy.getIdentifier()) : lazy.getImplementation());
        }
    }

    @BeforeAll
    static void start() {
        Configuration configuration = new Configuration()
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:other-mappers")
                .setProperty("hibernate.hbm2ddl.auto", "create");
        List.of(Purchase.class, Shop.class, Line.class, Note.class).forEach(configuration::addAnnotatedClass);
        database = configuration.buildSessionFactory();
        Line line = new Line();
        database.inTransaction(
                session -> List.of(line.purchase, line.shop, line).forEach(session::persist));
    }

    @AfterAll
    static void stop() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource({"2, true", "2, false", "3, true", "3, false"})
    void aLazyAssociationHasTheFormThatItsKeyDeclares(int jackson, boolean stringIds) throws Exception {
        StringIdSwitch strings = new StringIdSwitch(stringIds, List.of("id"));
        Writer mapper = jackson == 2
                ? new ObjectMapper()
                                .registerModules(
                                        new Jackson2Module(strings, IDS),
                                        new Hibernate6Module()
                                                .enable(
                                                        Hibernate6Module.Feature
                                                                .SERIALIZE_IDENTIFIER_FOR_LAZY_NOT_LOADED_OBJECTS))
                        ::writeValueAsString
                : JsonMapper.builder()
                        .addModules(
                                new Jackson3Module(strings, IDS),
                                new SimpleModule().addSerializer(HibernateProxy.class, new Hibernate7ProxySerializer()))
                        .build()::writeValueAsString;
        try (var session = database.openSession()) {
            Line line = session.find(Line.class, 1);
            assertThat(mapper.write(line).replace('"', '\''))
                    .contains(
                            "'purchase':{'id':'" + TEXT + "'}",
                            "'shop':{'id':" + (stringIds ? "'" + ID + "'" : ID) + "}");

            Hibernate.initialize(line.purchase);
            assertThat(mapper.write(line).replace('"', '\'')).contains("'purchase':{'id':'" + TEXT + "','total':5}");
        }
    }

    @Test
    void aLazyKeyStaysHiddenBesideTheApplicationsSerializerOfLongs() throws Exception {
        ObjectMapper mapper = lazyMapper(Hibernate6Module.Feature.SERIALIZE_IDENTIFIER_FOR_LAZY_NOT_LOADED_OBJECTS)
                .registerModule(new com.fasterxml.jackson.databind.module.SimpleModule()
                        .addSerializer(Long.class, ToStringSerializer.instance));
        try (var session = database.openSession()) {
            assertThat(mapper.writeValueAsString(session.find(Line.class, 1).purchase))
                    .isEqualTo("{\"id\":\"" + TEXT + "\"}");
        }
    }

    @Test
    void anEntityThatTheModuleLoadsKeepsItsOtherNumbers() throws Exception {
        ObjectMapper mapper = lazyMapper(Hibernate6Module.Feature.FORCE_LAZY_LOADING);
        try (var session = database.openSession()) {
            assertThat(mapper.writeValueAsString(session.find(Line.class, 1).purchase))
                    .isEqualTo("{\"id\":\"" + TEXT + "\",\"total\":5}");
        }
    }

    private static ObjectMapper lazyMapper(Hibernate6Module.Feature feature) {
        return new ObjectMapper()
                .registerModules(
                        new Jackson2Module(new StringIdSwitch(false, List.of()), IDS),
                        new Hibernate6Module().enable(feature));
    }

    @Test
    void aJsonColumnRefusesAPublicIdAndStoresAPlainLong() {
        Note note = new Note();
        note.shown = new Shown(ID);
        assertThatThrownBy(() -> database.inTransaction(session -> session.persist(note)))
                .hasStackTraceContaining("In a JSON column, store a class with a plain long.");

        note.shown = null;
        note.stored = new Stored(ID);
        database.inTransaction(session -> session.persist(note));
        database.inSession(
                session -> assertThat(session.find(Note.class, 0).stored).isEqualTo(new Stored(ID)));
    }

    @Test
    void inlineJavaScriptRefusesAPublicIdAndShowsWhatTheApplicationsMapperMade() {
        ObjectMapper boots =
                new ObjectMapper().registerModule(new Jackson2Module(new StringIdSwitch(false, List.of()), IDS));

        assertThatThrownBy(() -> inline(new Shown(ID))).hasStackTraceContaining("convertValue(value, Object.class)");
        assertThat(inline(boots.convertValue(new Shown(ID), Object.class))).contains("{\"order\":\"" + TEXT + "\"}");
    }

    private static String inline(Object value) {
        return new TemplateEngine()
                .process(
                        "<script th:inline=\"javascript\">let value = [[${value}]];</script>",
                        new Context(null, Map.of("value", value)));
    }
}
