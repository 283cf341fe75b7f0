package io.github.snowflakeid.persistence;

import static io.github.snowflakeid.persistence.OurIds.assertOurs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoCollection;
import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.persistence.ColumnCases.Layer;
import io.github.snowflakeid.persistence.ColumnCases.Parcel;
import io.github.snowflakeid.persistence.ColumnCases.Row;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.MongoSlice;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
import org.springframework.data.mongodb.core.FindAndReplaceOptions;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.mongodb.core.ReplaceOptions;
import org.springframework.data.mongodb.core.mapping.MongoId;
import org.springframework.data.mongodb.core.query.Criteria;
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

    @Test
    void generatedColumns() {
        ColumnCases cases = new ColumnCases();
        MongoCollection<Document> parcels = server.database().getCollection("parcel");
        Layer layer = new Layer(
                Parcel::new,
                false,
                () -> parcels.find().map(MongoKeysTest::flat).into(new ArrayList<>()),
                () -> parcels.deleteMany(new Document()));
        cases.runner()
                .withBean(MongoTemplate.class, () -> new MongoTemplate(blocking.getMongoDatabaseFactory()))
                .withBean(
                        ReactiveMongoTemplate.class,
                        () -> new ReactiveMongoTemplate(reactive.getMongoDatabaseFactory()))
                .run(context -> {
                    MongoTemplate sync = context.getBean(MongoTemplate.class);
                    ReactiveMongoTemplate async = context.getBean(ReactiveMongoTemplate.class);
                    Query none = Query.query(Criteria.where("text").is("absent"));
                    FindAndReplaceOptions upsert =
                            FindAndReplaceOptions.options().upsert();
                    Map<String, Consumer<List<Row>>> ways = new HashMap<>();
                    for (Way way : Way.values()) {
                        ways.put(way.name(), rows -> write(way, rows, sync, async));
                    }
                    ways.put("findAndReplace", rows -> rows.forEach(row -> sync.findAndReplace(none, row, upsert)));
                    ways.put(
                            "reactive findAndReplace",
                            rows -> rows.forEach(row ->
                                    async.findAndReplace(none, row, upsert).block(LIMIT)));
                    ways.put(
                            "bulk replace",
                            rows -> rows.forEach(row -> sync.bulkOps(BulkMode.ORDERED, Parcel.class)
                                    .replaceOne(none, row, upsert)
                                    .execute()));
                    ways.put(
                            "reactive bulk replace",
                            rows -> rows.forEach(row -> async.bulkOps(BulkMode.ORDERED, Parcel.class)
                                    .replaceOne(none, row, upsert)
                                    .execute()
                                    .block(LIMIT)));
                    ways.forEach((name, way) -> cases.fills(layer, name, ColumnCases.then(way, sync::save)));
                    ReplaceOptions orInsert = ReplaceOptions.replaceOptions().upsert();
                    cases.refuses(layer, "replace", row -> sync.replace(none, row, orInsert))
                            .verify();
                    assertThatThrownBy(() -> sync.replace(none, new Parcel(), orInsert))
                            .hasMessageContaining("is unset in");
                });
    }

    private static Map<String, Object> flat(Document parcel) {
        Map<String, Object> columns = new HashMap<>(parcel);
        Document label = parcel.get("label", Document.class);
        columns.putAll(label);
        columns.putAll(label.get("inner", Document.class));
        columns.put("id", parcel.get("_id"));
        return columns;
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
        write(way, List.of(entity), blocking, reactive);
        List<Document> stored = blocking.findAll(Document.class, blocking.getCollectionName(entity.getClass()));
        assertThat(stored).hasSize(1);
        return stored.get(0);
    }

    private static void write(Way way, List<?> all, MongoTemplate sync, ReactiveMongoTemplate async) {
        Class<?> type = all.get(0).getClass();
        switch (way) {
            case SAVE -> all.forEach(sync::save);
            case INSERT -> all.forEach(sync::insert);
            case BATCH -> sync.insertAll(all);
            case BULK -> sync.bulkOps(BulkMode.ORDERED, type).insert(all).execute();
            case REACTIVE_SAVE -> all.forEach(entity -> async.save(entity).block(LIMIT));
            case REACTIVE_INSERT -> all.forEach(entity -> async.insert(entity).block(LIMIT));
            case REACTIVE_BATCH -> async.insertAll(all).blockLast(LIMIT);
            case REACTIVE_BULK ->
                async.bulkOps(BulkMode.ORDERED, type).insert(all).execute().block(LIMIT);
        }
    }
}
