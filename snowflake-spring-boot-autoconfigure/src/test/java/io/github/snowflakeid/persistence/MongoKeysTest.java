package io.github.snowflakeid.persistence;

import static io.github.snowflakeid.persistence.OurIds.assertOurs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.MongoSlice;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.FilterType;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.mongodb.config.EnableMongoAuditing;
import org.springframework.data.mongodb.config.EnableReactiveMongoAuditing;
import org.springframework.data.mongodb.core.BulkOperations.BulkMode;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.mapping.MongoId;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.data.mongodb.repository.MongoRepository;
import org.springframework.data.mongodb.repository.ReactiveMongoRepository;
import org.springframework.data.mongodb.repository.config.EnableMongoRepositories;
import org.springframework.data.mongodb.repository.config.EnableReactiveMongoRepositories;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import reactor.core.publisher.Flux;

/** Spring Data MongoDB in its test slice, blocking and reactive, on a real server. */
@MongoSlice
@DirtiesContext
@Tag("full")
class MongoKeysTest {

    private static final Duration LIMIT = Duration.ofSeconds(60);

    @TempDir
    static Path marks;

    static MongoServer server;

    @Autowired
    Notes notes;

    @Autowired
    ReactiveNotes reactiveNotes;

    @Autowired
    MongoTemplate blocking;

    @Autowired
    ReactiveMongoTemplate reactive;

    record Note(
            @Id @SnowflakeId Long id,
            @SnowflakeId Long reference,
            String text,
            @CreatedDate Instant created) {
        static Note of(String text) {
            return new Note(null, null, text, null);
        }
    }

    static class Ticket {
        @Id
        @SnowflakeId
        Long id;

        @SnowflakeId
        Long reference;

        @Version
        Long version;
    }

    /** Spring Data takes a property named {@code id} for the key. */
    record Basket(@SnowflakeId String id, List<Line> lines, BigDecimal total) {}

    record Line(
            @MongoId @SnowflakeId(format = IdFormat.BASE32) String code) {}

    record Receipt(@Id ObjectId id, @SnowflakeId Long reference) {}

    interface Notes extends MongoRepository<Note, Long> {}

    interface ReactiveNotes extends ReactiveMongoRepository<Note, Long> {}

    @Configuration(proxyBeanMethods = false)
    @EnableMongoAuditing
    @EnableReactiveMongoAuditing
    @EnableMongoRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Notes.class))
    @EnableReactiveMongoRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = ReactiveNotes.class))
    static class Application {}

    enum Way {
        SAVE,
        INSERT,
        BATCH,
        BULK,
        REACTIVE_SAVE,
        REACTIVE_INSERT,
        REACTIVE_BATCH,
        REACTIVE_BULK
    }

    @BeforeAll
    static void start() {
        server = MongoServer.orContainer();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry settings) {
        settings.add("spring.data.mongodb.uri", server::uri);
        settings.add("spring.mongodb.uri", server::uri);
        settings.add("snowflake.worker-id", () -> 7);
        settings.add("snowflake.state-directory", marks::toString);
    }

    @BeforeEach
    void empty() {
        for (String collection : List.of("note", "ticket", "basket", "receipt")) {
            server.database().getCollection(collection).deleteMany(new Document());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRecordIsFilledAfterAuditing(Way way) {
        Document stored = write(way, Note.of("new"));

        assertOurs(stored.getLong("_id"), stored.getLong("reference"));
        assertThat(stored).containsKey("created");
    }

    @ParameterizedTest
    @EnumSource
    void aVersionedMutableEntityIsFilledInPlace(Way way) {
        Ticket ticket = new Ticket();

        Document stored = write(way, ticket);

        assertOurs(ticket.id, ticket.reference);
        assertThat(stored).containsEntry("_id", ticket.id).containsEntry("reference", ticket.reference);
    }

    @ParameterizedTest
    @EnumSource
    void textKeysStayTextInChildrenToo(Way way) {
        Document stored = write(way, new Basket(null, List.of(new Line(null)), BigDecimal.ONE));

        assertOurs(
                Long.valueOf(stored.getString("_id")),
                IdFormat.BASE32.parse(
                        stored.getList("lines", Document.class).get(0).getString("_id")));
    }

    @ParameterizedTest
    @EnumSource
    void aFieldIsFilledBesideAnObjectId(Way way) {
        Document stored = write(way, new Receipt(null, null));

        assertOurs(stored.getLong("reference"));
        assertThat(stored.get("_id")).isInstanceOf(ObjectId.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"SAVE", "REACTIVE_SAVE"})
    void savingAgainKeepsTheKeyAndFillsNothing(Way way) {
        Long id = write(way, Note.of("draft")).getLong("_id");
        assertThat(write(way, new Note(id, null, "final", null)))
                .containsEntry("_id", id)
                .containsEntry("text", "final")
                .doesNotContainKey("reference");

        Ticket ticket = new Ticket();
        Long key = write(way, ticket).getLong("_id");
        ticket.reference = null;
        assertThat(write(way, ticket))
                .containsEntry("_id", key)
                .containsEntry("version", 1L)
                .doesNotContainKey("reference");
    }

    @ParameterizedTest
    @EnumSource(names = {"SAVE", "REACTIVE_SAVE"})
    void aVersionTellsWhetherAnEntityIsNew(Way way) {
        Ticket imported = new Ticket();
        imported.id = 5L;
        assertOurs(write(way, imported).getLong("reference"));
        assertThat(imported.id).isEqualTo(5);

        Ticket keyless = new Ticket();
        keyless.version = 0L;
        assertThatThrownBy(() -> write(way, keyless)).hasMessageContaining("identifier");
    }

    @Test
    void aReplacementMustCarryTheOldKey() {
        Long id = notes.save(Note.of("old")).id();

        assertThatThrownBy(() -> blocking.findAndReplace(new Query(), Note.of("keyless")))
                .hasMessageContaining("_id");
        blocking.findAndReplace(new Query(), new Note(id, null, "new", null));

        assertThat(notes.findAll()).containsExactly(new Note(id, null, "new", null));
    }

    @Test
    void repositoriesReturnWhatTheyStored() {
        List<Note> batch =
                IntStream.range(0, 50).mapToObj(i -> Note.of("n" + i)).toList();
        List<Note> saved = new ArrayList<>(notes.saveAll(batch));
        saved.addAll(notes.insert(batch));
        saved.add(notes.save(Note.of("one")));
        saved.addAll(reactiveNotes
                .saveAll(batch)
                .concatWith(reactiveNotes.insert(batch))
                .concatWith(reactiveNotes.save(Note.of("one")))
                .collectList()
                .block(LIMIT));

        assertOurs(saved.stream().map(Note::id).toArray(Long[]::new));
        assertThat(notes.findAll())
                .hasSize(202)
                .map(Note::id)
                .hasSameElementsAs(saved.stream().map(Note::id).toList());
    }

    @Test
    void aReactiveBatchCanKeepItsOrder() {
        List<String> texts = IntStream.range(0, 50).mapToObj(i -> "n" + i).toList();

        List<Note> saved = reactiveNotes
                .saveAll(Flux.fromIterable(texts).map(Note::of))
                .collectList()
                .block(LIMIT);

        assertThat(saved).map(Note::text).isEqualTo(texts);
        assertThat(Flux.fromIterable(texts)
                        .map(Note::of)
                        .concatMap(reactiveNotes::save)
                        .map(Note::id)
                        .collectList()
                        .block(LIMIT))
                .hasSize(50)
                .isSorted();
    }

    /** Returns the only document of the entity's collection. */
    private Document write(Way way, Object entity) {
        Class<?> type = entity.getClass();
        switch (way) {
            case SAVE -> blocking.save(entity);
            case INSERT -> blocking.insert(entity);
            case BATCH -> blocking.insertAll(List.of(entity));
            case BULK -> blocking.bulkOps(BulkMode.ORDERED, type).insert(entity).execute();
            case REACTIVE_SAVE -> reactive.save(entity).block(LIMIT);
            case REACTIVE_INSERT -> reactive.insert(entity).block(LIMIT);
            case REACTIVE_BATCH -> reactive.insertAll(List.of(entity)).blockLast(LIMIT);
            case REACTIVE_BULK ->
                reactive.bulkOps(BulkMode.ORDERED, type)
                        .insert(entity)
                        .execute()
                        .block(LIMIT);
        }
        List<Document> stored = blocking.findAll(Document.class, blocking.getCollectionName(type));
        assertThat(stored).hasSize(1);
        return stored.get(0);
    }
}
