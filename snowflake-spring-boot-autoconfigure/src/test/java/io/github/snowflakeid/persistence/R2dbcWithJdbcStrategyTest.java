package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.autoconfigure.SnowflakeDataSource;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.PostgresDatabase;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionManager;

/** The recipe in docs/jdbc.md for an application that has only R2DBC. */
@Tag("server")
class R2dbcWithJdbcStrategyTest {

    @RegisterExtension
    static final PostgresDatabase postgres = new PostgresDatabase("CREATE TABLE note (id BIGINT PRIMARY KEY)");

    @TempDir
    Path marks;

    record Note(@Id @SnowflakeId Long id) {}

    @Configuration(proxyBeanMethods = false)
    static class Recipe {
        @Bean(defaultCandidate = false)
        @SnowflakeDataSource
        @ConfigurationProperties("app.id-store")
        HikariDataSource idStore() {
            return new HikariDataSource();
        }
    }

    @Test
    void theErrorLeadsToARecipeThatWorks() {
        ApplicationContextRunner application = Contexts.runner(marks)
                .withConfiguration(Contexts.boots(
                        "R2dbcAutoConfiguration",
                        "R2dbcDataAutoConfiguration",
                        "DataR2dbcAutoConfiguration",
                        "R2dbcTransactionManagerAutoConfiguration",
                        "DataSourceAutoConfiguration",
                        "DataSourceTransactionManagerAutoConfiguration"))
                .withPropertyValues("snowflake.strategy=jdbc", "spring.r2dbc.url=" + postgres.r2dbcUrl());

        application
                .withPropertyValues("spring.datasource.url=" + postgres.url())
                .run(context -> Contexts.assertFailure(context)
                        .contains("no DataSource bean", "ignores spring.datasource.url", "@SnowflakeDataSource"));

        application
                .withUserConfiguration(Recipe.class)
                .withPropertyValues(
                        "app.id-store.jdbc-url=" + postgres.url(),
                        "app.id-store.maximum-pool-size=2",
                        "snowflake.jdbc.initialize-schema=always")
                .run(context -> {
                    Note note = context.getBean(R2dbcEntityTemplate.class)
                            .insert(new Note(null))
                            .block(Duration.ofSeconds(60));

                    assertThat(postgres.sql().queryForList("SELECT id FROM note", Long.class))
                            .containsExactly(note.id());
                    assertThat(postgres.sql().queryForList("SELECT * FROM snowflake_worker"))
                            .isNotEmpty();
                    assertThat(context.getBean(TransactionManager.class))
                            .isInstanceOf(ReactiveTransactionManager.class);
                });
    }
}
