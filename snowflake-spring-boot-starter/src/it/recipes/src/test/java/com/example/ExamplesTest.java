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
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.json.MockMvcIds;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.sql.IdSql;
import io.github.snowflakeid.testing.Database;
import io.github.snowflakeid.testing.Page;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.yaml.YamlShardingSphereDataSourceFactory;
import org.axonframework.eventhandling.GenericEventMessage;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.CustomTable;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jooq.impl.UpdatableRecordImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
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
    private static Database postgres;
    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void start() throws IOException {
        postgres = Database.postgres();
        Properties readme = new Properties();
        readme.load(new StringReader(new Page("../README.md").block("A key", "properties")));
        shop = new SpringApplicationBuilder(Shop.class, IdStore.class)
                .web(WebApplicationType.NONE)
                .properties(readme)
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

    @Test
    void aPurchaseGetsAKeyAPublicIdAndAnInvoiceNumber() throws IOException {
        Purchase purchase = new Purchase();
        transactions.executeWithoutResult(
                status -> shop.getBean(EntityManager.class).persist(purchase));
        long key = sql.queryForObject("SELECT id FROM purchase WHERE invoice LIKE 'INV-____-000001'", Long.class);
        assertThat(shop.getBean(ObjectMapper.class).writeValueAsString(purchase))
                .contains(shop.getBean(PublicIds.class).encode("ord", key))
                .doesNotContain("" + key);
        assertThat(shop.getBean("idPool", HikariDataSource.class).isRunning()).isTrue();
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
    void eachTenantHasNumbersOfItsOwn() {
        Invoices invoices = new Invoices(shop.getBean(NumberSeries.class));
        Tickets tickets = new Tickets(shop.getBean(IdCounters.class));
        assertThat(Stream.of("acme", "acme", "Acme")
                        .map(tenant -> tickets.next(tenant) + " "
                                + transactions.execute(
                                        status -> invoices.nextNumber(tenant, LocalDate.of(2026, 1, 1)))))
                .containsExactly("T-0001 INV-2026-000001", "T-0002 INV-2026-000002", "T-0001 INV-2026-000001");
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
        assertThat(sql.queryForList(
                        "SELECT name FROM upload WHERE id BETWEEN ? AND ? ORDER BY id",
                        String.class,
                        before,
                        ids.nextId()))
                .containsExactly("by JdbcClient", "by jOOQ");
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
        String sources =
                "dataSources: {ds_0: {dataSourceClassName: com.zaxxer.hikari.HikariDataSource, username: postgres, jdbcUrl: '"
                        + ((DriverManagerDataSource) actual).getUrl() + "'}}\n";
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
        final Field<Long> id = createField(DSL.name("id"), SQLDataType.BIGINT);
        final Field<String> name = createField(DSL.name("name"), SQLDataType.VARCHAR);

        private UploadTable() {
            super(DSL.name("upload"));
        }

        @Override
        public Class<UploadRecord> getRecordType() {
            return UploadRecord.class;
        }
    }

    public static final class UploadRecord extends UpdatableRecordImpl<UploadRecord> {
        public UploadRecord() {
            super(UploadTable.UPLOAD);
        }
    }
}
