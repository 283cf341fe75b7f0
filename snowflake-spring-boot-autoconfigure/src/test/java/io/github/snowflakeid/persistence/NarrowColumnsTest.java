package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.ColumnReports;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Jpa;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.jdbc.core.dialect.JdbcH2Dialect;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

class NarrowColumnsTest {

    private final DataSource database =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    private final JdbcTemplate sql = new JdbcTemplate(database);
    private ApplicationContextRunner runner;

    @BeforeEach
    void setUp(@TempDir Path directory) {
        runner = Contexts.runner(directory).withPropertyValues("snowflake.worker-id=7");
    }

    @Test
    void hibernatesKeysAndTheirForeignKeysAreReportedUntilTheStatementsHaveRun() {
        sql.execute("""
                CREATE TABLE "order; list" ("the key" INT PRIMARY KEY);
                CREATE TABLE Rush ("the key" INT);
                CREATE TABLE Line (id INT, "owner_the key" INT, tag_id INT, amount INT);
                CREATE TABLE Line_notes (Line_id INT);
                CREATE TABLE Line_Tag (Line_id INT, tags_id INT);
                CREATE TABLE Line_Rush (Line_id BIGINT, "rushes_the key" INT);
                CREATE TABLE Tag (id INT);
                CREATE TABLE Embedding (code VARCHAR(12), tenant INT);
                CREATE TABLE Paired (id INT, tenant INT)""");
        ApplicationContextRunner application =
                hibernate(Order.class, Rush.class, Line.class, Tag.class, Embedding.class, Paired.class);

        List<String> reports = ColumnReports.of(application);

        assertThat(ColumnReports.statements(reports))
                .containsExactlyInAnyOrder(
                        "ALTER TABLE \"order; list\" ALTER COLUMN \"the key\" SET DATA TYPE BIGINT",
                        "ALTER TABLE Rush ALTER COLUMN \"the key\" SET DATA TYPE BIGINT",
                        "ALTER TABLE Line ALTER COLUMN id SET DATA TYPE BIGINT",
                        "ALTER TABLE Line ALTER COLUMN \"owner_the key\" SET DATA TYPE BIGINT",
                        "ALTER TABLE Line_notes ALTER COLUMN Line_id SET DATA TYPE BIGINT",
                        "ALTER TABLE Line_Tag ALTER COLUMN Line_id SET DATA TYPE BIGINT",
                        "ALTER TABLE Line_Rush ALTER COLUMN \"rushes_the key\" SET DATA TYPE BIGINT",
                        "ALTER TABLE Embedding ALTER COLUMN code SET DATA TYPE VARCHAR(13)",
                        "ALTER TABLE Paired ALTER COLUMN id SET DATA TYPE BIGINT");
        assertThat(reports).anyMatch(report -> report.startsWith("The column 'id' of the table 'Paired' is INTEGER"));
        ColumnReports.statements(reports).forEach(sql::execute);
        assertThat(ColumnReports.of(application)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            twitter    | BIGINT           | 0
            twitter    | INT              | 1
            twitter    | SMALLINT         | 1
            twitter    | DECIMAL(19)      | 0
            twitter    | DECIMAL(18)      | 1
            twitter    | DECIMAL(19,2)    | 1
            twitter    | VARCHAR(19)      | 0
            twitter    | VARCHAR(18)      | 1
            twitter    | DOUBLE PRECISION | 1
            javascript | DOUBLE PRECISION | 0
            javascript | REAL             | 1
            javascript | DECIMAL(16)      | 0
            javascript | CHAR(16)         | 0
            javascript | CHAR(15)         | 1
            """)
    void aTypeIsJudgedByTheLayoutsLastId(String preset, String type, int reports) {
        sql.execute("CREATE TABLE \"a note\" (\"key\" " + type + ")");

        assertThat(ColumnReports.of(
                        dataJdbc(database, Note.class).withPropertyValues("snowflake.layout.preset=" + preset)))
                .hasSize(reports)
                .allMatch(report -> report.contains("ALTER TABLE \"a note\" ALTER COLUMN \"key\" SET DATA TYPE"));
    }

    @Test
    void aNamedGeneratorIsJudgedByItsOwnLayoutIfItHasOne() {
        sql.execute("CREATE TABLE small (id DECIMAL(16)); CREATE TABLE smaller (id INT); CREATE TABLE own (id INT)");
        ApplicationContextRunner application = dataJdbc(database, Small.class, Smaller.class, Own.class)
                .withBean("own", IdGenerator.class, () -> () -> 1L)
                .withBean(
                        "small",
                        SnowflakeGenerator.class,
                        () -> SnowflakeGenerator.builder()
                                .layout(IdLayout.JAVASCRIPT)
                                .workerId(1)
                                .build());

        assertThat(ColumnReports.of(application)).singleElement().asString().contains("'\"SMALLER\"'");
    }

    @Test
    void aCountersColumnIsNotJudged() {
        sql.execute("CREATE TABLE bill (id VARCHAR(8)); CREATE TABLE holder (part_id INT)");
        ApplicationContextRunner application = dataJdbc(database, Bill.class, Holder.class)
                .withBean(MarkStore.class, MapStore::new)
                .withPropertyValues("snowflake.counters.invoice.format=INV-{number:4}");

        assertThat(ColumnReports.of(application)).singleElement().asString().contains("HOLDER");
    }

    @Test
    void aMissingTableHidesNoOtherColumn() {
        sql.execute("CREATE TABLE holder (part_id INT)");

        assertThat(ColumnReports.statements(ColumnReports.of(dataJdbc(database, Note.class, Holder.class))))
                .containsExactly("ALTER TABLE \"HOLDER\" ALTER COLUMN \"PART_ID\" SET DATA TYPE BIGINT");
    }

    @Test
    void startUpDoesNotWaitForADatabaseThatNeverAnswers() {
        CountDownLatch started = new CountDownLatch(1);
        AtomicBoolean waiting = new AtomicBoolean();
        DataSource silent = new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                waiting.set(true);
                Machine.unchecked(() -> started.await(60, TimeUnit.SECONDS));
                waiting.set(false);
                throw new SQLException("The database is down.");
            }
        };

        assertThat(ColumnReports.of(dataJdbc(silent, Note.class))).isEmpty();

        assertThat(waiting).isTrue();
        started.countDown();
    }

    private ApplicationContextRunner hibernate(Class<?>... entities) {
        return runner.withBean(
                LocalContainerEntityManagerFactoryBean.class, () -> Jpa.factory(database, Map.of(), entities));
    }

    private ApplicationContextRunner dataJdbc(DataSource source, Class<?>... entities) {
        return runner.withBean(Dialect.class, () -> JdbcH2Dialect.INSTANCE)
                .withBean(NamedParameterJdbcTemplate.class, () -> new NamedParameterJdbcTemplate(source))
                .withBean(JdbcMappingContext.class, () -> {
                    JdbcMappingContext mapping = new JdbcMappingContext();
                    mapping.setInitialEntitySet(Set.of(entities));
                    return mapping;
                });
    }

    @org.springframework.data.relational.core.mapping.Table("a note")
    record Note(
            @org.springframework.data.annotation.Id
            @org.springframework.data.relational.core.mapping.Column("key")
            @SnowflakeId
            Long id) {}

    record Bill(
            @org.springframework.data.annotation.Id @SnowflakeId(generator = "invoice")
            String id) {}

    record Small(
            @org.springframework.data.annotation.Id @SnowflakeId(generator = "small")
            Long id) {}

    record Smaller(
            @org.springframework.data.annotation.Id @SnowflakeId(generator = "small")
            Long id) {}

    record Own(
            @org.springframework.data.annotation.Id @SnowflakeId(generator = "own")
            Long id) {}

    record Part(
            @org.springframework.data.annotation.Id @SnowflakeId
            Long id) {}

    record Holder(
            @org.springframework.data.relational.core.mapping.Embedded.Nullable(prefix = "PART_")
            Part part) {}

    @Entity(name = "Purchase")
    @Table(name = "`order; list`")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Order {
        @Id
        @SnowflakeId
        @Column(name = "`the key`")
        Long id;
    }

    @Entity(name = "Rush")
    static class Rush extends Order {}

    @MappedSuperclass
    static class Keyed<T> {
        @Id
        @SnowflakeId
        T id;
    }

    @Entity(name = "Line")
    static class Line extends Keyed<Long> {
        int amount;

        @ManyToOne
        Order owner;

        @ManyToOne
        Tag tag;

        @ManyToMany
        Set<Tag> tags;

        @ManyToMany
        Set<Rush> rushes;

        @ElementCollection
        Set<String> notes;
    }

    @Entity(name = "Tag")
    static class Tag {
        @Id
        Integer id;
    }

    @Embeddable
    static class Code implements Serializable {
        private static final long serialVersionUID = 1L;

        @SnowflakeId(format = IdFormat.BASE32)
        String code;

        int tenant;
    }

    @Entity(name = "Embedding")
    static class Embedding {
        @EmbeddedId
        Code key;
    }

    record Pair(Long id, int tenant) implements Serializable {}

    @Entity(name = "Paired")
    @IdClass(Pair.class)
    static class Paired {
        @Id
        @SnowflakeId
        Long id;

        @Id
        int tenant;
    }
}
