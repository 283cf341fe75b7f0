package io.github.snowflakeid.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Jpa;
import io.github.snowflakeid.testing.PostgresDatabase;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.orm.jpa.HibernatePropertiesCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

/** Tenants never share a series by accident. */
class SeriesAmongTenantsTest {

    private static final String SHARED = "snowflake.series.invoice.shared=true";
    private static final String LETTERS =
            "CREATE TABLE letter (id BIGINT PRIMARY KEY, tenant VARCHAR(9), number BIGINT)";

    @TempDir
    Path directory;

    private final Tenant tenant = new Tenant();

    @Nested
    class WithATenantColumn {

        private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;USER=sa";
        private final JdbcTemplate committed = new JdbcTemplate(new DriverManagerDataSource(url));

        @BeforeEach
        void createTable() {
            committed.execute(LETTERS);
        }

        @Test
        void aCallWithNoScopeIsRefusedAndOneWithAScopeIsServed() throws IOException {
            application().run(context -> {
                assertThatThrownBy(() -> write(context, "a", series -> series))
                        .hasMessageContainingAll("invoice", "scope", "shared");

                for (String name : List.of("a", "b", "a")) {
                    write(context, name, series -> series.scope(name));
                }
            });

            assertThat(letters(committed)).containsExactly("a1", "b1", "a2");
        }

        @Test
        void aSeriesThatIsDeclaredSharedCarriesOnItsNumbers() throws IOException {
            Shop.onJdbc(directory, url)
                    .run(context -> context.getBean(Shop.Methods.class)
                            .required(() -> context.getBean(NumberSeries.class).continueAfter(41)));

            application()
                    .withPropertyValues(SHARED)
                    .run(context -> List.of("a", "b", "a").forEach(name -> write(context, name, series -> series)));

            assertThat(letters(committed)).containsExactly("a42", "b43", "a44");
        }

        /** An {@code @Entity} here would give tenants to every test that scans this package, so a file maps it. */
        private ApplicationContextRunner application() throws IOException {
            Path mapping = Files.writeString(directory.resolve("orm.xml"), """
                    <entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.1">
                      <entity class="%s" name="letter" access="FIELD"/>
                    </entity-mappings>""".formatted(Letter.class.getName()));
            return Shop.onJpa(directory, url)
                    .withPropertyValues("spring.jpa.mapping-resources=" + mapping.toUri())
                    .withBean(
                            HibernatePropertiesCustomizer.class,
                            () -> settings -> settings.put("hibernate.tenant_identifier_resolver", tenant));
        }

        private void write(ApplicationContext context, String name, UnaryOperator<NumberSeries> view) {
            tenant.name = name;
            context.getBean(Shop.Methods.class).required(() -> {
                Letter letter = new Letter();
                letter.number = view.apply(context.getBean(NumberSeries.class)).next();
                EntityManagerFactoryUtils.getTransactionalEntityManager(context.getBean(EntityManagerFactory.class))
                        .persist(letter);
            });
        }
    }

    @Nested
    @Tag("server")
    class WithASchemaForEach {

        @RegisterExtension
        static final PostgresDatabase DATABASE = new PostgresDatabase(LETTERS);

        @BeforeEach
        void createSchemas() {
            DATABASE.sql().execute("""
                    DROP SCHEMA IF EXISTS a, b CASCADE; DROP TABLE IF EXISTS snowflake_series; TRUNCATE letter;
                    CREATE SCHEMA a; CREATE SCHEMA b""");
        }

        @Test
        void theTableInPublicIsRefusedUntilEachTenantHasItsOwn() {
            Shop.onJdbc(directory, DATABASE.url()).run(context -> {
                assertThatThrownBy(() -> write(context, "a", series -> series))
                        .hasMessageContainingAll("invoice", "snowflake_series", "shared");

                DATABASE.sql().execute("CREATE TABLE a.snowflake_series (LIKE snowflake_series INCLUDING ALL)");
                write(context, "a", series -> series);
                assertThatThrownBy(() -> write(context, "b", series -> series)).hasMessageContaining("shared");

                DATABASE.sql().execute("CREATE TABLE b.snowflake_series (LIKE snowflake_series INCLUDING ALL)");
                write(context, "b", series -> series);
                write(context, "a", series -> series);
            });

            assertThat(letters(DATABASE.sql())).containsExactly("a1", "b1", "a2");
        }

        @Test
        void theTableInPublicServesScopes() {
            Shop.onJdbc(directory, DATABASE.url())
                    .run(context ->
                            List.of("a", "b", "a").forEach(name -> write(context, name, series -> series.scope(name))));

            assertThat(letters(DATABASE.sql())).containsExactly("a1", "b1", "a2");
        }

        @Test
        void theTableInPublicServesASeriesThatIsDeclaredShared() {
            Shop.onJdbc(directory, DATABASE.url())
                    .withPropertyValues(SHARED)
                    .run(context -> List.of("a", "b", "a").forEach(name -> write(context, name, series -> series)));

            assertThat(letters(DATABASE.sql())).containsExactly("a1", "b2", "a3");
        }

        private void write(ApplicationContext context, String name, UnaryOperator<NumberSeries> view) {
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            context.getBean(Shop.Methods.class).required(() -> {
                sql.execute("SET LOCAL search_path = " + name + ", public");
                sql.update(
                        "INSERT INTO letter VALUES (?, ?, ?)",
                        Receipt.newKey(),
                        name,
                        view.apply(context.getBean(NumberSeries.class)).next());
            });
        }
    }

    @Test
    void hibernatesOwnConnectionsAreRefusedWithTheTrueReason() {
        Contexts.runner(directory)
                .withPropertyValues("snowflake.worker-id=1", "snowflake.series.invoice.start=1")
                .withBean(
                        LocalContainerEntityManagerFactoryBean.class,
                        () -> Jpa.factory(
                                null,
                                Map.of(
                                        "hibernate.multi_tenant_connection_provider",
                                        new DatabaseForEach(),
                                        "hibernate.tenant_identifier_resolver",
                                        tenant)))
                .withBean(JpaTransactionManager.class)
                .run(context -> Contexts.assertFailure(context)
                        .contains("invoice", "needs a DataSource bean", "only Hibernate can reach"));
    }

    private static List<String> letters(JdbcTemplate sql) {
        return sql.queryForList("SELECT tenant || number FROM letter ORDER BY id", String.class);
    }

    static class Letter {
        @Id
        long id = Receipt.newKey();

        @TenantId
        String tenant;

        long number;
    }

    private static final class Tenant implements CurrentTenantIdentifierResolver<String> {
        String name = "a";

        @Override
        public String resolveCurrentTenantIdentifier() {
            return name;
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return false;
        }
    }

    private static final class DatabaseForEach
            extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String> {
        private static final long serialVersionUID = 1L;

        @Override
        protected DataSource selectAnyDataSource() {
            return selectDataSource("any");
        }

        @Override
        protected DataSource selectDataSource(String name) {
            return new DriverManagerDataSource("jdbc:h2:mem:tenant_" + name);
        }
    }
}
