package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.persistence.NumberedDocuments.Bill;
import io.github.snowflakeid.persistence.NumberedDocuments.Bills;
import io.github.snowflakeid.persistence.NumberedDocuments.ClassTicket;
import io.github.snowflakeid.persistence.NumberedDocuments.Cover;
import io.github.snowflakeid.persistence.NumberedDocuments.Folder;
import io.github.snowflakeid.persistence.NumberedDocuments.Imported;
import io.github.snowflakeid.persistence.NumberedDocuments.Sheet;
import io.github.snowflakeid.persistence.NumberedDocuments.ShopTicket;
import io.github.snowflakeid.persistence.NumberedDocuments.Stamped;
import io.github.snowflakeid.persistence.NumberedDocuments.Ticket;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.ibatis.session.SqlSessionFactory;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a series' member does in each persistence layer, on each database. Every check reads the stored numbers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SeriesMembersContract {

    private static final String GAP = "would leave a gap";
    private static final String PRESET = "allowAssigned = true";

    enum Layer {
        JPA,
        DATA_JDBC,
        MYBATIS
    }

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final HikariDataSource database = new HikariDataSource();
    private JdbcTemplate sql;
    private EntityManager entities;
    private JdbcAggregateTemplate aggregates;
    private Bills bills;
    private TransactionTemplate transactions;

    /** It is asked once. */
    abstract String url();

    @BeforeAll
    void start(@TempDir Path directory) {
        database.setJdbcUrl(url());
        sql = new JdbcTemplate(database);
        NumberedDocuments.TABLES.forEach(table -> sql.execute("CREATE TABLE " + table));
        TestPropertyValues.of(
                        "snowflake.worker-id=7",
                        "snowflake.state-directory=" + directory,
                        "snowflake.jdbc.initialize-schema=always",
                        "snowflake.series.invoice.start=1")
                .applyTo(context);
        context.registerBean(HikariDataSource.class, () -> database);
        context.register(NumberedDocuments.class, NumberedDocuments.Aggregates.class);
        context.refresh();
        entities = SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
        aggregates = context.getBean(JdbcAggregateTemplate.class);
        bills = new SqlSessionTemplate(context.getBean(SqlSessionFactory.class)).getMapper(Bills.class);
    }

    @AfterAll
    void stop() {
        context.close();
    }

    @BeforeEach
    void emptyTheTables() {
        NumberedDocuments.TABLES.forEach(table -> sql.execute("DELETE FROM " + table.substring(0, table.indexOf(' '))));
        sql.execute("DELETE FROM snowflake_series");
        use(Layer.JPA);
    }

    @ParameterizedTest
    @EnumSource
    void anObjectThatIsSavedAgainAfterARollbackGetsANewNumber(Layer layer) {
        use(layer);
        Bill retried = Bill.of(2, null);

        rollBack(() -> insert(layer, retried));
        assertThat(retried.number).isNull();
        commit(() -> insert(layer, Bill.of(1, null)));
        commit(() -> insert(layer, retried));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    /** This is how Spring Batch skips an item: it rolls the chunk back, and writes the same objects one by one. */
    @ParameterizedTest
    @EnumSource
    void aChunkThatIsWrittenAgainWithoutOneItemLeavesNoGap(Layer layer) {
        use(layer);
        List<Bill> chunk = List.of(Bill.of(1, null), Bill.of(-2, null), Bill.of(3, null));

        assertThatThrownBy(() -> commit(() -> chunk.forEach(bill -> insert(layer, bill))))
                .isInstanceOf(RuntimeException.class);
        commit(() -> insert(layer, chunk.get(0)));
        commit(() -> insert(layer, chunk.get(2)));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @EnumSource
    void aNewEntityThatBringsANumberIsRefused(Layer layer) {
        use(layer);
        commit(() -> insert(layer, Bill.of(1, null)));

        assertRefused(PRESET, () -> insert(layer, Bill.of(2, 1L)));
        assertRefused(PRESET, () -> {
            insert(layer, Bill.of(2, null));
            insert(layer, Bill.of(3, 2L));
        });

        assertThat(numbers("bill")).containsExactly(1L);
    }

    @ParameterizedTest
    @EnumSource
    void allowAssignedImportsANumberAndARollbackLeavesItSet(Layer layer) {
        use(layer);
        Imported old = Imported.of(1, 70L);
        Imported fresh = Imported.of(2, null);
        Runnable both = () -> List.of(old, fresh).forEach(each -> insert(layer, each));

        rollBack(both);
        assertThat(fresh.number).isNull();
        commit(both);

        assertThat(numbers("imported")).containsExactly(70L, 1L);
    }

    @ParameterizedTest
    @EnumSource(names = {"JPA", "DATA_JDBC"})
    void aPostedEntityKeepsItsStoredNumber(Layer layer) {
        use(layer);
        commit(() -> insert(layer, Bill.of(1, null)));

        for (Bill posted : List.of(Bill.of(1, null), Bill.of(1, 5L))) {
            posted.note = "was " + posted.number;
            Bill saved = transactions.execute(
                    status -> layer == Layer.JPA ? entities.merge(posted) : aggregates.save(posted));

            assertThat(saved.number).isEqualTo(1);
            assertThat(numbers("bill")).containsExactly(1L);
            assertThat(sql.queryForObject("SELECT note FROM bill", String.class))
                    .isEqualTo(posted.note);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JPA", "DATA_JDBC"})
    void onlyADocumentOfAnEarlierTransactionMayBeDeleted(Layer layer) {
        use(layer);
        Consumer<Bill> delete = layer == Layer.JPA
                ? bill -> entities.remove(entities.getReference(Bill.class, bill.id))
                : aggregates::delete;
        Bill first = Bill.of(1, null);

        assertRefused(GAP, () -> {
            insert(layer, first);
            delete.accept(first);
        });
        commit(() -> insert(layer, first));
        commit(() -> {
            insert(layer, Bill.of(2, null));
            delete.accept(first);
        });

        assertThat(numbers("bill")).containsExactly(2L);
    }

    @ParameterizedTest
    @EnumSource(names = {"DATA_JDBC", "MYBATIS"})
    void aRollbackToASavepointUnsetsOnlyTheLaterNumbers(Layer layer) {
        use(layer);
        TransactionTemplate nested = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        Bill kept = Bill.of(1, null);
        Bill retried = Bill.of(3, null);

        commit(() -> {
            insert(layer, kept);
            nested.executeWithoutResult(status -> {
                insert(layer, retried);
                status.setRollbackOnly();
            });
            insert(layer, Bill.of(2, null));
            insert(layer, retried);
        });

        assertThat(kept.number).isEqualTo(1);
        assertThat(numbers("bill")).containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @EnumSource(names = {"DATA_JDBC", "MYBATIS"})
    void aFailedInsertThatIsCaughtFailsTheCommit(Layer layer) {
        use(layer);
        commit(() -> insert(layer, Bill.of(1, null)));

        assertRefused(GAP, () -> assertThatThrownBy(() -> insert(layer, Bill.of(-1, null))));
        assertRefused(GAP, () -> beforeCommit(() -> assertThatThrownBy(() -> insert(layer, Bill.of(-1, null)))));
        commit(() -> insert(layer, Bill.of(2, null)));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @EnumSource(names = {"DATA_JDBC", "MYBATIS"})
    void underAManagerThatIsNoBeanAnInsertThatFailsInACallbackLeavesNoGap(Layer layer) {
        transactions = new TransactionTemplate(new JdbcTransactionManager(database));
        List<Throwable> caught = new ArrayList<>();

        commit(() -> {
            insert(layer, Bill.of(1, null));
            beforeCommit(() -> caught.add(catchThrowable(() -> insert(layer, Bill.of(-1, null)))));
        });
        commit(() -> insert(layer, Bill.of(2, null)));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
        assertThat(caught.get(0)).hasStackTraceContaining("Declare the transaction manager as a bean");
    }

    @Test
    void underAManagerThatIsNoBeanACallbackCannotDeleteANewDocument() {
        transactions = new TransactionTemplate(new JdbcTransactionManager(database));
        Bill bill = Bill.of(1, null);

        assertRefused(GAP, () -> {
            aggregates.insert(bill);
            beforeCommit(() -> aggregates.delete(bill));
        });
        commit(() -> aggregates.insert(bill));

        assertThat(numbers("bill")).containsExactly(1L);
    }

    @Test
    void jpaDoesNotCommitAnEntityThatWasClearedBeforeTheFlush() {
        Bill bill = Bill.of(1, null);

        assertRefused(GAP, () -> {
            entities.persist(bill);
            entities.clear();
        });
        commit(() -> {
            entities.persist(bill);
            entities.clear();
            entities.persist(bill);
        });

        assertThat(numbers("bill")).containsExactly(1L);
    }

    @Test
    void jpaNumbersAMergedEntityAndRefusesOneWithANumber() {
        commit(() -> entities.merge(Bill.of(1, null)));
        assertRefused(PRESET, () -> entities.merge(Bill.of(2, 1L)));

        assertThat(numbers("bill")).containsExactly(1L);
    }

    @Test
    void jpaRefusesAnInsertWhoseNumberASavepointTookBack() {
        TransactionTemplate nested = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

        assertRefused(
                "savepoint",
                () -> nested.executeWithoutResult(status -> {
                    entities.persist(Bill.of(1, null));
                    status.setRollbackOnly();
                }));

        assertThat(numbers("bill")).isEmpty();
    }

    @Test
    void jpaGuardsANumberInAnEmbeddable() {
        Stamped stamped = new Stamped();

        rollBack(() -> entities.persist(stamped));
        assertThat(stamped.stamp.number).isNull();
        commit(() -> entities.persist(stamped));
        commit(() -> entities.merge(new Stamped()));
        commit(() -> entities.find(Stamped.class, 1L).stamp.number = 8L);

        assertThat(numbers("folder")).containsExactly(1L);
    }

    @Test
    void jpaGuardsANumberThatIsTheKeyOrAPartOfIt() {
        Ticket simple = new Ticket();
        ShopTicket embedded = new ShopTicket();
        ClassTicket parted = new ClassTicket();
        List<Object> tickets = List.of(simple, embedded, parted);

        for (Object ticket : tickets) {
            assertRefused(GAP, () -> {
                entities.persist(ticket);
                entities.clear();
            });
            assertRefused(GAP, () -> {
                entities.persist(ticket);
                entities.remove(ticket);
            });
        }
        assertThat(simple.number).isZero();
        assertThat(embedded.key.number).isNull();
        assertThat(parted.number).isNull();
        commit(() -> tickets.forEach(entities::persist));
        commit(() -> entities.merge(new Ticket()));

        assertThat(sql.queryForList("SELECT number FROM ticket", Long.class)).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void aStatelessSessionIsGuardedToo() {
        use(Layer.DATA_JDBC);
        Bill bill = Bill.of(1, null);

        rollBack(() -> stateless(session -> session.insert(bill)));
        assertThat(bill.number).isNull();
        commit(() -> stateless(session -> session.insert(bill)));
        commit(() -> stateless(session -> session.insert(new Ticket())));
        assertRefused(PRESET, () -> stateless(session -> session.insert(Bill.of(2, 1L))));
        assertRefused(PRESET, () -> stateless(session -> session.upsert(Bill.of(2, 1L))));
        assertRefused("erase its number", () -> stateless(session -> session.update(Bill.of(1, null))));

        assertThat(numbers("bill")).containsExactly(1L);
        assertThat(sql.queryForList("SELECT number FROM ticket", Long.class)).containsExactly(2L);
    }

    @Test
    void dataJdbcKeepsTheNumbersOfChildrenThatItInsertsAgain() {
        use(Layer.DATA_JDBC);
        Sheet blank = new Sheet(null, null);
        Folder saved = transactions.execute(
                status -> aggregates.save(new Folder(null, new Cover(null), List.of(blank, blank))));
        Sheet first = saved.sheets().get(0);
        Sheet second = saved.sheets().get(1);

        commit(() -> aggregates.save(new Folder(
                saved.id(), new Cover(null), List.of(new Sheet(first.id(), null), new Sheet(second.id(), 9L), blank))));
        assertRefused(
                PRESET,
                () -> aggregates.save(
                        new Folder(saved.id(), saved.cover(), List.of(first, new Sheet(null, first.number())))));
        assertRefused("erase its number", () -> aggregates.save(new Folder(saved.id(), null, saved.sheets())));
        assertRefused(GAP, () -> {
            aggregates.save(new Folder(saved.id(), saved.cover(), List.of(blank)));
            aggregates.save(new Folder(saved.id(), saved.cover(), List.of()));
        });

        assertThat(numbers("folder")).containsExactly(1L);
        assertThat(numbers("sheet")).containsExactly(2L, 3L, 4L);
    }

    @Test
    void dataJdbcRefusesToUpdateARootThatHasJustTakenANumber() {
        use(Layer.DATA_JDBC);

        assertRefused(
                "updated and not inserted", () -> aggregates.update(new Folder(null, new Cover(null), List.of())));
        commit(() -> aggregates.insert(Bill.of(1, null)));

        assertThat(numbers("bill")).containsExactly(1L);
    }

    @Test
    void mybatisCommitsOnlyIfTheNumberWasInserted() {
        use(Layer.MYBATIS);
        Bill bill = Bill.of(1, null);

        assertRefused(GAP, () -> bills.remark(bill, "unsaved"));
        assertRefused(GAP, () -> bills.insertForEachRemark(bill));
        commit(() -> {
            bills.remark(bill, "saved below");
            bills.insertAll(List.of(bill, Bill.of(2, null)));
        });
        commit(() -> bills.remark(bill, "stored"));
        assertRefused(PRESET, () -> bills.insertAll(List.of(Bill.of(3, null), Bill.of(4, 2L))));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    @Test
    void mybatisDoesNotCommitAnInsertThatSkippedOneOfItsRows() {
        use(Layer.MYBATIS);
        sql.update("INSERT INTO remark (note) VALUES ('known')");
        List<Bill> both = List.of(Bill.of(1, null), Bill.of(2, null));
        both.get(1).note = "known";

        both.get(0).note = "unknown";
        assertRefused(GAP, () -> bills.insertThoseWithARemark(both));
        both.get(0).note = "known";
        commit(() -> bills.insertThoseWithARemark(both));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    /** For a driver that runs several statements at once, and reports the rows of the first. */
    void assertThatMybatisMayInsertWithSeveralStatements() {
        use(Layer.MYBATIS);

        commit(() -> bills.insertOneByOne(List.of(Bill.of(1, null), Bill.of(2, null))));

        assertThat(numbers("bill")).containsExactly(1L, 2L);
    }

    private static void beforeCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                callback.run();
            }
        });
    }

    private void use(Layer layer) {
        transactions = new TransactionTemplate(
                layer == Layer.JPA
                        ? context.getBean(JpaTransactionManager.class)
                        : context.getBean(JdbcTransactionManager.class));
    }

    private void insert(Layer layer, Object document) {
        if (layer == Layer.JPA) {
            entities.persist(document);
        } else if (layer == Layer.DATA_JDBC) {
            aggregates.insert(document);
        } else if (document instanceof Imported imported) {
            bills.insertImported(imported);
        } else {
            bills.insert((Bill) document);
        }
    }

    private void stateless(Consumer<StatelessSession> work) {
        Connection connection = DataSourceUtils.getConnection(database);
        SessionFactory factory = context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
        try (StatelessSession session = factory.openStatelessSession(connection)) {
            work.accept(session);
        }
    }

    private void commit(Runnable work) {
        transactions.executeWithoutResult(status -> work.run());
    }

    private void rollBack(Runnable work) {
        transactions.executeWithoutResult(status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    private void assertRefused(String reason, Runnable work) {
        assertThatThrownBy(() -> commit(work)).hasStackTraceContaining(reason);
    }

    private List<Long> numbers(String table) {
        return sql.queryForList("SELECT number FROM " + table + " ORDER BY id", Long.class);
    }
}
