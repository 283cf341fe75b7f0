package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.model.Receipt;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.SnowflakeAutoConfiguration;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.json.MockMvcIds;
import io.github.snowflakeid.series.DocumentNumber;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.sql.IdSql;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Page;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.yaml.YamlShardingSphereDataSourceFactory;
import org.axonframework.eventhandling.GenericEventMessage;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.TableField;
import org.jooq.UniqueKey;
import org.jooq.impl.CustomTable;
import org.jooq.impl.DSL;
import org.jooq.impl.Internal;
import org.jooq.impl.SQLDataType;
import org.jooq.impl.UpdatableRecordImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.result.MockMvcResultMatchers;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/** The examples that the manual prints, in an application with the README's settings. */
class ExamplesTest {
    private static final String KEY = "AAECAwQFBgcICQoLDA0ODw==";
    private static final Page README = new Page("../README.md");
    private static final Page SERIES = new Page("series.md");
    private static Database postgres;
    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void start() throws IOException {
        postgres = Database.postgres();
        YamlPropertiesFactoryBean readme = new YamlPropertiesFactoryBean();
        readme.setResources(new ByteArrayResource(README.block("A key", "yaml").getBytes(UTF_8)));
        shop = new SpringApplicationBuilder(Shop.class, IdStore.class, Invoices.class)
                .web(WebApplicationType.NONE)
                .properties(readme.getObject())
                .run(
                        "--ID_KEY=" + KEY,
                        "--spring.datasource.url=" + postgres.url(),
                        "--app.id-store.jdbc-url=" + postgres.url(),
                        "--spring.jpa.hibernate.ddl-auto=create",
                        "--snowflake.max-worker-id=1022");
    }

    @AfterAll
    static void stop() {
        shop.close();
        postgres.close();
    }

    private final IdGenerator ids = shop.getBean(IdGenerator.class);
    private final JdbcTemplate sql = postgres.sql();
    private final TransactionTemplate transactions = shop.getBean(TransactionTemplate.class);
    private final EntityManager entities = shop.getBean(EntityManager.class);
    private final Invoices invoices = shop.getBean(Invoices.class);

    @Test
    void aDraftGetsAKeyAndAPublicIdAndLaterItsTenantsNextNumber() throws IOException {
        assertThat(README.block("A key", "yaml"))
                .endsWith(SERIES.block("A whole", "yaml").replace("snowflake:\n", ""));
        long abandoned = draft("acme");
        long first = draft("acme");
        long second = draft("acme");
        long other = draft("globex");

        transactions.executeWithoutResult(status -> {
            invoices.issue(abandoned);
            status.setRollbackOnly();
        });
        Invoice issued = invoices.issue(first);
        Stream.of(other, first, second).forEach(invoices::issue);

        String prefix = "INV-" + issued.issuedOn.getYear();
        assertThat(sql.queryForList(
                        "SELECT text FROM invoice WHERE tenant IN ('acme', 'globex') ORDER BY id", String.class))
                .containsExactly(null, prefix + "-000001", prefix + "-000002", prefix + "-000001");
        assertThatThrownBy(() -> sql.update("UPDATE invoice SET number = 1 WHERE id = ?", second))
                .isInstanceOf(DuplicateKeyException.class);
        assertThat(shop.getBean(ObjectMapper.class).writeValueAsString(issued))
                .contains(shop.getBean(PublicIds.class).encode("inv", first))
                .doesNotContain("" + first);
        assertThat(shop.getBean("idPool", HikariDataSource.class).isRunning()).isTrue();
    }

    @Test
    void twoRequestsThatIssueOneDraftUseOneNumber() {
        long id = draft("twice");

        assertThatThrownBy(() -> transactions.executeWithoutResult(status -> {
                    entities.find(Invoice.class, id);
                    CompletableFuture.runAsync(() -> invoices.issue(id))
                            .orTimeout(30, TimeUnit.SECONDS)
                            .join();
                    invoices.issue(id);
                }))
                .isInstanceOf(OptimisticLockingFailureException.class);

        invoices.issue(draft("twice"));
        assertThat(sql.queryForList("SELECT number FROM invoice WHERE tenant = 'twice' ORDER BY id", Long.class))
                .containsExactly(1L, 2L);
    }

    @Test
    void theAuditorsQueryShowsAGapOnlyWhereThereIsOne() {
        draft("audited");
        for (int i = 0; i < 4; i++) {
            invoices.issue(draft("audited"));
        }
        assertThat(audit("audited")).containsExactly(1L, 4L, 0L, 0L);
        assertThat(invoiceSeries().scope("audited").last()).hasValue(4);

        sql.update("DELETE FROM invoice WHERE tenant = 'audited' AND number = 2");
        assertThat(audit("audited")).containsExactly(1L, 4L, 1L, 0L);
    }

    @Test
    void theChangelogsQueryFindsDoubledNumbers() {
        JdbcTemplate old = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:mem:doubled;DB_CLOSE_DELAY=-1"));
        old.execute("CREATE TABLE purchase (invoice VARCHAR(20))");
        old.execute("INSERT INTO purchase VALUES ('INV-1'), ('INV-2'), ('INV-2'), (NULL), (NULL)");

        assertThat(old.query(
                        new Page("../CHANGELOG.md").block("Numbers that were given twice", "sql"),
                        (row, index) -> row.getString(1) + " " + row.getInt(2)))
                .containsExactly("INV-2 2");
        old.execute("SHUTDOWN");
    }

    @Test
    void aTenantHasItsOwnRules() {
        NumberSeries series = new Tenant(
                        "mumbai",
                        "M/{date:yy}-{end:yy}/{number:4}",
                        ZoneId.of("Asia/Kolkata"),
                        MonthDay.of(4, 1),
                        501,
                        502)
                .viewOf(invoiceSeries())
                .on(LocalDate.of(2027, 2, 15));

        assertThat(series.preview().text()).isEqualTo("M/26-27/0501");
        List<DocumentNumber> issued = transactions.execute(status -> series.issue(2));
        assertThat(issued).map(DocumentNumber::text).containsExactly("M/26-27/0501", "M/26-27/0502");
        assertThatThrownBy(() -> transactions.execute(status -> series.issue())).hasMessageContaining("502");
        assertThat(series.last()).hasValue(502);
    }

    @Test
    void anArticleGetsItsKeyWhenItIsSaved() {
        Article article = new Article();
        transactions.executeWithoutResult(status -> entities.persist(article));
        assertThat(sql.queryForList("SELECT id FROM article", Long.class)).containsExactly(article.id);
    }

    @Test
    void aPurchaseIsNumberedAtItsInsert() {
        transactions.executeWithoutResult(status -> entities.persist(new Purchase()));
        assertThat(sql.queryForList("SELECT receipt FROM purchase", String.class))
                .containsExactly("1");
    }

    private long draft(String tenant) {
        Invoice draft = new Invoice();
        draft.tenant = tenant;
        transactions.executeWithoutResult(status -> entities.persist(draft));
        return draft.id;
    }

    private List<Object> audit(String tenant) {
        return sql.queryForList(SERIES.block("Showing", "sql")).stream()
                .filter(row -> row.get("tenant").equals(tenant))
                .flatMap(row -> Stream.of("first_number", "last_number", "missing", "doubled")
                        .map(row::get))
                .toList();
    }

    private static NumberSeries invoiceSeries() {
        return shop.getBean("snowflake.series.invoice", NumberSeries.class);
    }

    @Test
    void idsAreIssuedAndDecoded() {
        Instant before = Instant.now().minusMillis(1);
        Tour tour = new Tour(ids, shop.getBean(IdLayout.class));
        assertThat(tour.madeAt(tour.nextAsText()))
                .isBetween(before, Instant.now().plusSeconds(11));
        assertThat(IdLayout.TWITTER.decode(Plain.oneId()).workerId()).isEqualTo(7);
    }

    @Test
    void eachTenantHasACounterOfItsOwn() {
        Tickets tickets = new Tickets(shop.getBean(IdCounters.class));
        assertThat(Stream.of("acme", "acme", "Acme").map(tickets::next)).containsExactly("T-0001", "T-0002", "T-0001");
    }

    @Test
    void aLocationHasThePublicId() throws Exception {
        PublicIds publicIds = shop.getBean(PublicIds.class);
        String path = "/orders/" + publicIds.encode("ord", ids.nextId());
        MockMvcBuilders.standaloneSetup(new Orders(publicIds))
                .apply(MockMvcIds.with(publicIds))
                .build()
                .perform(MockMvcRequestBuilders.put(path))
                .andExpect(MockMvcResultMatchers.header().string("Location", path));
    }

    @Test
    void contractFirstOpenApi() throws IOException {
        String json = "{\"id\":\"" + shop.getBean(PublicIds.class).encode("ord", 7) + "\"}";
        Receipt read = shop.getBean(ObjectMapper.class).readValue(json, Receipt.class);
        assertThat(read.getId()).isEqualTo(7);
        assertThat(shop.getBean(ObjectMapper.class).writeValueAsString(read)).isEqualTo(json);
        assertThat(StringUtils.trimAllWhitespace(Files.readString(Path.of("src/test/resources/openapi.yaml"))))
                .contains(StringUtils.trimAllWhitespace(new Page("recipes.md").block("Contract-first", "yaml")));
    }

    @Test
    void jdbcClientAndJooq() {
        sql.execute("CREATE TABLE upload (id bigint PRIMARY KEY, name text)");
        long before = ids.nextId();
        new Uploads(shop.getBean(JdbcClient.class), ids).add("by JdbcClient");
        DSLContext jooq = DSL.using(sql.getDataSource(), SQLDialect.POSTGRES)
                .configuration()
                .derive(new JooqKeys(ids))
                .dsl();
        UploadRecord record = jooq.newRecord(UploadTable.UPLOAD);
        record.set(UploadTable.UPLOAD.name, "by jOOQ");
        record.insert();
        jooq.newRecord(UploadTable.UPLOAD, new PrimitiveUpload(0, "from a primitive"))
                .insert();
        jooq.newRecord(UploadTable.UPLOAD, new PrimitiveUpload(0, "merged")).merge();
        assertThat(sql.queryForList(
                        "SELECT name FROM upload WHERE id BETWEEN ? AND ? ORDER BY id",
                        String.class,
                        before,
                        ids.nextId()))
                .containsExactly("by JdbcClient", "by jOOQ", "from a primitive", "merged");

        sql.execute("CREATE TABLE upper_upload (\"ID\" bigint PRIMARY KEY, name text)");
        jooq.newRecord(UploadTable.UPPER).insert();
        assertThat(sql.queryForObject("SELECT \"ID\" FROM upper_upload", Long.class))
                .isBetween(before, ids.nextId());
    }

    @Test
    void axon() {
        AxonIds.ids = ids;
        long before = ids.nextId();
        assertThat(Long.parseLong(GenericEventMessage.asEventMessage("paid").getIdentifier()))
                .isBetween(before, ids.nextId());
    }

    @Test
    void flowable() {
        var engine = new org.flowable.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration();
        engine.setDisableIdmEngine(true).setDisableEventRegistry(true);
        ProcessIds.use(ids, engine);
        long before = ids.nextId();
        var running = engine.buildProcessEngine();
        running.getTaskService().saveTask(running.getTaskService().newTask());
        assertThat(new JdbcTemplate(engine.getDataSource()).queryForObject("SELECT id_ FROM act_ru_task", Long.class))
                .isBetween(before, ids.nextId());
        running.close();
    }

    @Test
    void activiti() {
        sql.execute("CREATE DATABASE activiti");
        var engine = new org.activiti.engine.impl.cfg.StandaloneProcessEngineConfiguration();
        engine.setDataSource(new DriverManagerDataSource(postgres.url().replace("/postgres?", "/activiti?")))
                .setDatabaseSchemaUpdate("true");
        engine.setIdGenerator(() -> Long.toString(ids.nextId()));
        long before = ids.nextId();
        var running = engine.buildProcessEngine();
        running.getTaskService().saveTask(running.getTaskService().newTask());
        assertThat(new JdbcTemplate(engine.getDataSource()).queryForObject("SELECT id_ FROM act_ru_task", Long.class))
                .isBetween(before, ids.nextId());
        running.close();
    }

    @Test
    void shardingSphere() throws Exception {
        sql.execute("CREATE DATABASE sharded");
        DataSource actual = new DriverManagerDataSource(postgres.url().replace("/postgres?", "/sharded?"));
        new JdbcTemplate(actual)
                .execute("CREATE TABLE parcel_0 (id bigint, shop int); CREATE TABLE parcel_1 (id bigint, shop int)");
        new JdbcMarkStore(actual, "snowflake_worker", true).readAll("default");
        String sources = shardingSources(((DriverManagerDataSource) actual).getUrl());
        String rules = new Page("recipes.md").block("ShardingSphere", "yaml");

        DataSource withoutRule = YamlShardingSphereDataSourceFactory.createDataSource(
                (sources + rules.substring(0, rules.indexOf("- !SINGLE"))).getBytes(UTF_8));
        assertThatThrownBy(() -> new JdbcMarkStore(withoutRule, "snowflake_worker", false).readAll("default"))
                .hasMessageContaining("!SINGLE");
        ((AutoCloseable) withoutRule).close();

        DataSource sharded = YamlShardingSphereDataSourceFactory.createDataSource((sources + rules).getBytes(UTF_8));
        try (SnowflakeGenerator own = SnowflakeGenerator.builder()
                .strategy(new JdbcMarkStore(sharded, "snowflake_worker", false))
                .build()) {
            ShardingKeys.ids = own;
            long before = own.nextId();
            new JdbcTemplate(sharded).update("INSERT INTO parcel (shop) VALUES (1), (1)");
            assertThat(new JdbcTemplate(actual)
                            .queryForList("SELECT id FROM parcel_0 UNION SELECT id FROM parcel_1", Long.class))
                    .containsExactlyInAnyOrderElementsOf(
                            new JdbcTemplate(sharded).queryForList("SELECT id FROM parcel", Long.class))
                    .hasSize(2)
                    .allMatch(id -> id > before && id < own.nextId());
        } finally {
            ((AutoCloseable) sharded).close();
        }
    }

    @Test
    void shardingSphereServesAScopesFirstNumber() throws Exception {
        sql.execute("CREATE DATABASE sharded_series");
        String url = postgres.url().replace("/postgres?", "/sharded_series?");
        JdbcTemplate actual = new JdbcTemplate(new DriverManagerDataSource(url));
        actual.execute("CREATE TABLE parcel_0 (id bigint, shop int); CREATE TABLE parcel_1 (id bigint, shop int)");
        actual.execute(SERIES.block("The table", "sql"));
        DataSource sharded = YamlShardingSphereDataSourceFactory.createDataSource(
                (shardingSources(url) + new Page("recipes.md").block("ShardingSphere", "yaml")).getBytes(UTF_8));

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceTransactionManagerAutoConfiguration.class,
                        TransactionAutoConfiguration.class,
                        SnowflakeAutoConfiguration.class))
                .withBean(DataSource.class, () -> sharded)
                .withPropertyValues("snowflake.strategy=memory", "snowflake.series.invoice.start=1")
                .run(context -> {
                    NumberSeries series = context.getBean(NumberSeries.class);
                    TransactionTemplate own = context.getBean(TransactionTemplate.class);
                    assertThat(Stream.of(series.scope("acme"), series.scope("acme"), series.scope("globex"), series)
                                    .map(view -> own.<Long>execute(status -> view.next())))
                            .containsExactly(1L, 2L, 1L, 1L);
                    assertThat(series.scope("acme").last()).hasValue(2);
                });

        assertThat(actual.queryForList("SELECT last_number FROM snowflake_series WHERE period_key = 'all'", Long.class))
                .containsExactlyInAnyOrder(2L, 1L, 1L);
    }

    private static String shardingSources(String url) {
        return "dataSources: {ds_0: {dataSourceClassName: com.zaxxer.hikari.HikariDataSource, username: postgres, jdbcUrl: '"
                + url + "'}}\n";
    }

    @Test
    void partitionsArePrunedByTheIdAlone() {
        Page page = new Page("recipes.md");
        sql.execute(IdSql.postgresql(IdLayout.TWITTER, 1023));
        sql.execute(page.block("Partitions", "sql\n-- Create"));
        assertThat(String.join("\n", sql.queryForList(page.block("Partitions", "sql\n-- Query"), String.class)))
                .contains("event_2027")
                .doesNotContain("event_2026")
                .containsIgnoringWhitespaces(page.block("Partitions", "text"));
    }

    @Test
    void aTableMovesFromUuidKeysBesideOldWriters() {
        Page page = new Page("recipes.md");
        sql.execute(IdSql.postgresql(IdLayout.TWITTER, 1023) + """
        CREATE TABLE account (id uuid PRIMARY KEY);
        CREATE TABLE payment (account_id uuid NOT NULL REFERENCES account, sign text);
        """);
        String oldWriter =
                "WITH made AS (INSERT INTO account (id) VALUES (gen_random_uuid()) RETURNING id) INSERT INTO payment (account_id, sign) SELECT id, id FROM made";
        sql.execute(oldWriter);
        sql.execute(page.block("From UUID", "sql\n-- While"));
        sql.execute(oldWriter);
        sql.execute(page.block("From UUID", "sql\n-- With"));
        sql.update("INSERT INTO account (id) VALUES (?)", ids.nextId());
        assertThat(sql.queryForObject(
                        "SELECT count(*) FROM payment p JOIN account a ON a.id = p.account_id AND a.old_id::text = p.sign",
                        Integer.class))
                .isEqualTo(2);
        assertThatThrownBy(() -> sql.update("INSERT INTO payment (account_id) VALUES (1)"))
                .hasMessageContaining("foreign key");
    }

    /** What jOOQ's generator would write. */
    static final class UploadTable extends CustomTable<UploadRecord> {
        static final UploadTable UPLOAD = new UploadTable();
        static final UpperTable UPPER = new UpperTable();
        final TableField<UploadRecord, Long> id = createField(DSL.name("id"), SQLDataType.BIGINT);
        final Field<String> name = createField(DSL.name("name"), SQLDataType.VARCHAR);

        private UploadTable() {
            super(DSL.name("upload"));
        }

        @Override
        public UniqueKey<UploadRecord> getPrimaryKey() {
            return Internal.createUniqueKey(this, id);
        }

        @Override
        public Class<UploadRecord> getRecordType() {
            return UploadRecord.class;
        }
    }

    static final class UpperTable extends CustomTable<UpperRecord> {
        final Field<Long> id = createField(DSL.name("ID"), SQLDataType.BIGINT);

        private UpperTable() {
            super(DSL.name("upper_upload"));
        }

        @Override
        public Class<UpperRecord> getRecordType() {
            return UpperRecord.class;
        }
    }

    public static final class UpperRecord extends UpdatableRecordImpl<UpperRecord> {
        public UpperRecord() {
            super(UploadTable.UPPER);
        }
    }

    public record PrimitiveUpload(long id, String name) {}

    public static final class UploadRecord extends UpdatableRecordImpl<UploadRecord> {
        public UploadRecord() {
            super(UploadTable.UPLOAD);
        }
    }
}
