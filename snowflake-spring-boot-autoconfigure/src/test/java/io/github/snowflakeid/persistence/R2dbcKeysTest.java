package io.github.snowflakeid.persistence;

import static io.github.snowflakeid.persistence.OurIds.assertOurs;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.testing.PostgresDatabase;
import io.github.snowflakeid.testing.R2dbcSlice;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.FilterType;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Transient;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Persistable;
import org.springframework.data.r2dbc.config.EnableR2dbcAuditing;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.r2dbc.repository.R2dbcRepository;
import org.springframework.data.r2dbc.repository.config.EnableR2dbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.reactive.TransactionalOperator;

/** Spring Data R2DBC in its test slice, on PostgreSQL. */
@R2dbcSlice
@DirtiesContext
@Tag("server")
class R2dbcKeysTest {

    private static final Duration LIMIT = Duration.ofSeconds(60);

    @TempDir
    static Path marks;

    @RegisterExtension
    static final PostgresDatabase postgres = new PostgresDatabase("""
                CREATE TABLE note (id BIGSERIAL PRIMARY KEY, reference BIGINT, text TEXT, created TIMESTAMPTZ);
                CREATE TABLE ticket (id BIGINT PRIMARY KEY, reference TEXT, version BIGINT);
                CREATE TABLE imported (id BIGINT PRIMARY KEY, reference BIGINT);
                CREATE TABLE parcel (id BIGINT PRIMARY KEY, reference BIGINT NOT NULL, text TEXT);
                CREATE TABLE plain (id BIGSERIAL PRIMARY KEY, text TEXT)""");

    @Autowired
    Notes notes;

    @Autowired
    R2dbcEntityTemplate template;

    @Autowired
    TransactionalOperator transaction;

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
        long id;

        @SnowflakeId(format = IdFormat.BASE32)
        String reference;

        @Version
        Long version;
    }

    static class Imported implements Persistable<Long> {
        @Id
        Long id;

        @SnowflakeId
        Long reference;

        @Transient
        boolean fresh = true;

        @Override
        public Long getId() {
            return id;
        }

        @Override
        public boolean isNew() {
            return fresh;
        }
    }

    record Plain(@Id Long id, String text) {}

    interface Notes extends R2dbcRepository<Note, Long> {}

    @Configuration(proxyBeanMethods = false)
    @EnableR2dbcAuditing
    @EnableR2dbcRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Notes.class))
    static class Application {}

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry settings) {
        settings.add("spring.r2dbc.url", postgres::r2dbcUrl);
        settings.add("snowflake.worker-id", () -> 7);
        settings.add("snowflake.state-directory", marks::toString);
    }

    @Test
    void generatedColumns() {
        ColumnCases cases = new ColumnCases();
        cases.runner()
                .withBean(
                        R2dbcEntityTemplate.class,
                        () -> new R2dbcEntityTemplate(
                                template.getDatabaseClient().getConnectionFactory()))
                .run(context -> {
                    R2dbcEntityTemplate own = context.getBean(R2dbcEntityTemplate.class);
                    cases.fills(
                                    ColumnCases.Layer.sql(ColumnCases.Row::new, false, postgres.sql()),
                                    "insert",
                                    ColumnCases.then(
                                            rows -> rows.forEach(
                                                    row -> own.insert(row).block(LIMIT)),
                                            row -> own.update(row).block(LIMIT)))
                            .verify();
                });
    }

    @Test
    void anUpdateLeavesAnEmptyColumnEmpty() {
        Long id = template.insert(Note.of("old")).block(LIMIT).id();

        notes.save(new Note(id, null, "edited", null)).block(LIMIT);

        assertThat(notes.findById(id).block(LIMIT)).isEqualTo(new Note(id, null, "edited", null));
    }

    @Test
    void auditingStillSeesANewEntity() {
        assertThat(notes.save(Note.of("audited")).block(LIMIT).created()).isNotNull();
    }

    @Test
    void aBatchIsKeyedInItsOrder() {
        List<Note> batch =
                IntStream.range(0, 30).mapToObj(i -> Note.of("n" + i)).toList();

        List<Long> ids = notes.saveAll(batch).map(Note::id).collectList().block(LIMIT);

        assertOurs(ids.toArray(Long[]::new));
        assertThat(ids).isSorted();
        assertThat(notes.findAllById(ids).count().block(LIMIT)).isEqualTo(30);
    }

    @Test
    void aMutableEntityIsFilledInPlace() {
        Ticket ticket = new Ticket();
        template.insert(ticket).block(LIMIT);
        long id = ticket.id;
        assertOurs(id, IdFormat.BASE32.parse(ticket.reference));

        ticket.reference = null;
        template.update(ticket).block(LIMIT);

        assertThat(postgres.sql().queryForMap("SELECT * FROM ticket WHERE id = ?", id))
                .containsEntry("reference", null)
                .containsEntry("version", 1L);
    }

    @Test
    void aVersionOrPersistableTellsThatAnEntityWithAKeyIsNew() {
        Ticket ticket = new Ticket();
        ticket.id = 5;
        Imported imported = new Imported();
        imported.id = 6L;

        template.insert(ticket).then(template.insert(imported)).block(LIMIT);

        assertOurs(
                IdFormat.BASE32.parse(
                        postgres.sql().queryForObject("SELECT reference FROM ticket WHERE id = 5", String.class)),
                postgres.sql().queryForObject("SELECT reference FROM imported WHERE id = 6", Long.class));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anEntityWithAKeyAndNoVersionCountsAsOldAndIsWarnedOf(CapturedOutput output) {
        @Table("note")
        record Preset(@Id @SnowflakeId Long id, @SnowflakeId Long reference, String text) {}
        template.insert(new Preset(9L, null, "imported")).block(LIMIT);

        assertThat(output).contains("Preset is written with a key and an unset @SnowflakeId member");

        assertThat(notes.findById(9L).block(LIMIT)).isEqualTo(new Note(9L, null, "imported", null));
    }

    @Test
    void theInsertStaysInItsTransaction() {
        Note undone = transaction
                .execute(status -> notes.save(Note.of("undone")).doOnNext(note -> status.setRollbackOnly()))
                .blockLast(LIMIT);

        assertOurs(undone.id());
        assertThat(notes.existsById(undone.id()).block(LIMIT)).isFalse();
    }

    @Test
    void otherEntitiesKeepTheDatabasesKeys() {
        assertThat(template.insert(new Plain(null, "plain")).block(LIMIT).id()).isEqualTo(1);
    }
}
