package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.persistence.SnowflakeId;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PrePersist;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.flyway.FlywayConfigurationCustomizer;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.sql.init.SqlInitializationAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.MessageSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.support.StaticMessageSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

class JdbcStrategyTest {

    private static final String DDL = "io/github/snowflakeid/worker/jdbc/schema.sql";

    @TempDir
    Path directory;

    @Test
    void theTableIsCreatedUnlessToldNotAndTheWorkerIsReleasedBeforeThePoolCloses() {
        String url = "jdbc:h2:file:" + directory.resolve("db");
        ApplicationContextRunner runner = embedded().withPropertyValues("spring.datasource.url=" + url);
        for (String when : List.of("NEVER", "embedded")) {
            runner.withPropertyValues("snowflake.jdbc.initialize-schema=" + when, "snowflake.acquire-timeout=300ms")
                    .run(context -> assertFailure(context).contains("CREATE TABLE IF NOT EXISTS snowflake_worker"));
        }
        runner.run(JdbcStrategyTest::assertClaimed);
        assertThat(mark(new DriverManagerDataSource(url))).endsWith("released");
        embedded()
                .withPropertyValues("snowflake.jdbc.initialize-schema=embedded")
                .run(JdbcStrategyTest::assertClaimed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "always"})
    @ExtendWith(OutputCaptureExtension.class)
    void startUpWaitsForAMigrationInTheBackground(String when, CapturedOutput output) {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        DataSource owner = new DriverManagerDataSource(url + ";DB_CLOSE_DELAY=-1");
        new JdbcTemplate(owner)
                .execute("CREATE USER app PASSWORD 'app'; GRANT SELECT, INSERT, UPDATE ON SCHEMA PUBLIC TO app");
        CompletableFuture<Void> migration = CompletableFuture.runAsync(() -> {
            await().atMost(Duration.ofSeconds(30)).until(() -> output.getOut().contains("Waiting up to"));
            new ResourceDatabasePopulator(new ClassPathResource(DDL, getClass().getClassLoader())).execute(owner);
        });
        runner().withBean(DataSource.class, () -> new DriverManagerDataSource(url, "app", "app"))
                .withPropertyValues("snowflake.jdbc.initialize-schema=" + when)
                .run(JdbcStrategyTest::assertClaimed);
        assertThat(migration).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void aFlywayCustomizerThatNeedsTheGeneratorMakesNoCycle() throws IOException {
        Files.writeString(directory.resolve("V1__items.sql"), "CREATE TABLE items (id BIGINT);");
        ApplicationContextRunner application = embedded()
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=jdbc:h2:file:" + directory.resolve("db"),
                        "spring.flyway.locations=filesystem:" + directory);
        application
                .withPropertyValues("snowflake.strategy=local")
                .run(context -> assertThat(context).hasNotFailed());
        generatorFirst(application).withUserConfiguration(Customizing.class).run(JdbcStrategyTest::assertClaimed);
    }

    @Test
    void startsAfterFlyway() throws IOException {
        Files.write(directory.resolve("V1__snowflake.sql"), new ClassPathResource(DDL).getContentAsByteArray());
        migratedBy(FlywayAutoConfiguration.class, "spring.flyway.locations=filesystem:" + directory)
                .run(JdbcStrategyTest::assertClaimed);
    }

    @Test
    void startsAfterLiquibase() {
        migratedBy(
                        LiquibaseAutoConfiguration.class,
                        "spring.liquibase.change-log=classpath:changelog.yaml",
                        "spring.liquibase.analytics-enabled=false",
                        "spring.liquibase.show-summary=off")
                .run(JdbcStrategyTest::assertClaimed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void startsAfterSchemaSqlEvenIfThatWaitsForJpa(boolean deferred) {
        withJpa(
                        migratedBy(
                                SqlInitializationAutoConfiguration.class,
                                "spring.sql.init.schema-locations=classpath:" + DDL),
                        Plain.class,
                        deferred)
                .run(JdbcStrategyTest::assertClaimed);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void anEntityListenerThatNeedsTheGeneratorMakesNoCycle(boolean deferred, boolean generatorFirst) {
        ApplicationContextRunner runner =
                embedded().withConfiguration(AutoConfigurations.of(SqlInitializationAutoConfiguration.class));
        withJpa(generatorFirst ? generatorFirst(runner) : runner, Audited.class, deferred)
                .run(context -> {
                    Audited entity = new Audited();
                    context.getBean(EntityManagerFactory.class)
                            .unwrap(SessionFactory.class)
                            .inTransaction(session -> session.persist(entity));

                    assertThat(List.of(entity.id, entity.audit))
                            .doesNotHaveDuplicates()
                            .doesNotContain(0L);
                    assertClaimed(context);
                });
    }

    @Test
    void amongSeveralDataSourcesTheMarkedOneBeatsThePrimaryOne() {
        runner().withUserConfiguration(PrimaryAndPlain.class).run(context -> {
            assertThat(hasTable(context.getBean("primary", DataSource.class))).isTrue();
            assertThat(hasTable(context.getBean("plain", DataSource.class))).isFalse();
        });
        runner().withUserConfiguration(PrimaryAndPlain.class, Marked.class).run(context -> {
            assertThat(hasTable(context.getBean("marked", DataSource.class))).isTrue();
            assertThat(hasTable(context.getBean("primary", DataSource.class))).isFalse();
        });
    }

    @Test
    void withNoDataSourceOrNoWayToChooseStartUpSaysSo() {
        runner().run(context -> assertFailure(context).contains("no DataSource bean"));
        runner().withBean("a", DataSource.class, JdbcStrategyTest::h2)
                .withBean("b", DataSource.class, JdbcStrategyTest::h2)
                .run(context -> assertFailure(context).contains("[a, b]", "@SnowflakeDataSource"));
    }

    private ApplicationContextRunner runner() {
        return Contexts.runner(directory).withPropertyValues("snowflake.strategy=jdbc", "snowflake.max-worker-id=0");
    }

    private ApplicationContextRunner embedded() {
        return runner().withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class));
    }

    private ApplicationContextRunner migratedBy(Class<?> tool, String... settings) {
        return generatorFirst(embedded())
                .withConfiguration(AutoConfigurations.of(tool))
                .withPropertyValues("snowflake.jdbc.initialize-schema=never")
                .withPropertyValues(settings);
    }

    /** As a servlet filter that needs IDs does: those are created before JPA and the migrations. */
    private static ApplicationContextRunner generatorFirst(ApplicationContextRunner runner) {
        return runner.withUserConfiguration(Early.class);
    }

    private static ApplicationContextRunner withJpa(
            ApplicationContextRunner runner, Class<?> entity, boolean deferred) {
        return runner.withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(entity.getName()))
                .withPropertyValues("spring.jpa.defer-datasource-initialization=" + deferred);
    }

    private static void assertClaimed(AssertableApplicationContext context) {
        assertThat(context.getBean(IdGenerator.class).nextId()).isPositive();
        assertThat(mark(context.getBean(DataSource.class))).endsWith("held");
    }

    private static String mark(DataSource database) {
        return new JdbcMarkStore(database, "snowflake_worker", false).read("default", "marks/0");
    }

    private static boolean hasTable(DataSource database) {
        return !new JdbcTemplate(database)
                .queryForList("SELECT 1 FROM information_schema.tables WHERE table_name = 'SNOWFLAKE_WORKER'")
                .isEmpty();
    }

    private static DataSource h2() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    /** The context creates the bean of this name before all ordinary ones. */
    @Configuration(proxyBeanMethods = false)
    static class Early {
        @Bean
        MessageSource messageSource(IdGenerator ids) {
            return new StaticMessageSource();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Customizing {

        @Bean
        FlywayConfigurationCustomizer placeholder(IdGenerator ids) {
            return flyway -> flyway.installedBy("run " + ids.nextId());
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class PrimaryAndPlain {
        @Bean
        @Primary
        DataSource primary() {
            return h2();
        }

        @Bean
        DataSource plain() {
            return h2();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Marked {
        @Bean(defaultCandidate = false)
        @SnowflakeDataSource
        DataSource marked() {
            return h2();
        }
    }

    @Entity(name = "Plain")
    static class Plain {
        @Id
        @SnowflakeId
        long id;
    }

    @Entity(name = "Audited")
    @EntityListeners(Auditor.class)
    static class Audited {
        @Id
        @SnowflakeId
        long id;

        long audit;
    }

    static class Auditor {
        @Autowired
        IdGenerator ids;

        @PrePersist
        void stamp(Audited entity) {
            entity.audit = ids.nextId();
        }
    }
}
