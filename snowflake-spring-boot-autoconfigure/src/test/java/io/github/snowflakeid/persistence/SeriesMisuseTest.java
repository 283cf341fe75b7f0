package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.persistence.internal.springdata.KeyCallback;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Jpa;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** Entities on which a series could not keep its promise. */
class SeriesMisuseTest {

    private final DataSource database =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    private String tenant = "a";

    @TempDir
    Path directory;

    @Entity
    @Table(name = "bill")
    static class TenantsBill {
        @Id
        @SnowflakeId
        Long id;

        @TenantId
        String tenant;

        @SnowflakeId(generator = "invoice")
        Long number;
    }

    static class Letter {
        @org.springframework.data.annotation.Id
        Long id;

        @SnowflakeId(generator = "invoice")
        Long number;
    }

    @Test
    void aSeriesOnATenantsEntityStopsStartUp() {
        withTenants()
                .run(context -> Contexts.assertFailure(context)
                        .contains("@TenantId", "scope(", "continueAfter", "snowflake.series.invoice.shared=true"));
    }

    @Test
    void tenantsMayShareASeriesOnPurpose() {
        withTenants().withPropertyValues("snowflake.series.invoice.shared=true").run(context -> {
            EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
            EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
            for (String each : List.of("a", "b", "a")) {
                tenant = each;
                new TransactionTemplate(new JpaTransactionManager(factory))
                        .executeWithoutResult(status -> entities.persist(new TenantsBill()));
            }

            assertThat(new JdbcTemplate(database)
                            .queryForList("SELECT tenant || number FROM bill ORDER BY id", String.class))
                    .containsExactly("a1", "b2", "a3");
        });
    }

    @Test
    void mongoDbAndR2dbcRefuseASeries() {
        application().run(context -> {
            assertThatThrownBy(() -> context.getBean(KeyCallback.Mongo.class).onBeforeConvert(new Letter(), "letter"))
                    .hasMessageContaining("Name a counter");
            assertThatThrownBy(() -> Mono.from(context.getBean(KeyCallback.R2dbc.class)
                                    .onBeforeConvert(new Letter(), SqlIdentifier.unquoted("letter")))
                            .block())
                    .hasMessageContaining("Name a counter");
        });
    }

    private ApplicationContextRunner application() {
        return Contexts.runner(directory)
                .withPropertyValues("snowflake.worker-id=7", "snowflake.series.invoice.start=1")
                .withBean(DataSource.class, () -> database)
                .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(database));
    }

    private ApplicationContextRunner withTenants() {
        CurrentTenantIdentifierResolver<String> tenants = new CurrentTenantIdentifierResolver<>() {
            @Override
            public String resolveCurrentTenantIdentifier() {
                return tenant;
            }

            @Override
            public boolean validateExistingCurrentSessions() {
                return false;
            }
        };
        Map<String, ?> settings =
                Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.tenant_identifier_resolver", tenants);
        return application()
                .withBean(
                        LocalContainerEntityManagerFactoryBean.class,
                        () -> Jpa.factory(database, settings, TenantsBill.class));
    }
}
