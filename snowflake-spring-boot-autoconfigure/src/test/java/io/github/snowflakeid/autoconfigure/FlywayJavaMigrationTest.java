package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.testing.Contexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.jdbc.core.JdbcTemplate;

/** A Java migration that injects the generator, in an application with no settings. */
class FlywayJavaMigrationTest {

    private static final String[] RECIPE = {"spring.flyway.baseline-on-migrate=true", "spring.flyway.baseline-version=0"
    };

    /** Which bean the application happens to create first. */
    enum First {
        GENERATOR,
        MIGRATION,
        FLYWAY
    }

    @TempDir
    Path directory;

    @BeforeEach
    void writeVersionOne() throws IOException {
        Files.writeString(directory.resolve("V1__items.sql"), "CREATE TABLE items (id BIGINT PRIMARY KEY);");
    }

    @ParameterizedTest
    @EnumSource
    void theAdviceIsARecipeThatWorksAndLaterStartsNeedNone(First first) throws IOException {
        deployed(first).run(context -> assertFailure(context).contains(RECIPE));
        deployed(first).withPropertyValues(RECIPE).run(FlywayJavaMigrationTest::assertMigrated);
        deployed(first).run(FlywayJavaMigrationTest::assertMigrated);

        assertThat(Files.readString(Path.of("../docs/jdbc.md"))).contains(RECIPE);
    }

    @ParameterizedTest
    @EnumSource
    void aDatabaseThatFlywayKnowsNeedsNoRecipe(First first) {
        Flyway.configure()
                .dataSource("jdbc:h2:file:" + directory.resolve("db"), "", "")
                .locations("filesystem:" + directory)
                .load()
                .migrate();
        deployed(first).run(FlywayJavaMigrationTest::assertMigrated);
    }

    @ParameterizedTest
    @EnumSource
    void theApplicationsTestsNeedNoRecipe(First first) {
        application(first).run(FlywayJavaMigrationTest::assertMigrated);
    }

    private ApplicationContextRunner deployed(First first) {
        return Contexts.deployed(application(first));
    }

    private ApplicationContextRunner application(First first) {
        ApplicationContextRunner runner = Contexts.runner(directory)
                .withConfiguration(
                        AutoConfigurations.of(DataSourceAutoConfiguration.class, FlywayAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=jdbc:h2:file:" + directory.resolve("db"),
                        "spring.flyway.locations=filesystem:" + directory);
        return switch (first) {
            case GENERATOR -> runner.withUserConfiguration(JdbcStrategyTest.Early.class, Seed.class);
            case MIGRATION -> runner.withUserConfiguration(Seed.class);
            case FLYWAY -> runner.withUserConfiguration(Repository.class, Seed.class);
        };
    }

    private static void assertMigrated(AssertableApplicationContext context) {
        assertThat(context).hasNotFailed();
        assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                        .queryForObject("SELECT id FROM items", Long.class))
                .isPositive();
    }

    @Configuration(proxyBeanMethods = false)
    static class Repository {
        @Bean
        @DependsOn("flywayInitializer")
        Object repository() {
            return new Object();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Seed {
        @Bean
        V2__Seed seed(IdGenerator ids) {
            return new V2__Seed(ids);
        }
    }

    static class V2__Seed extends BaseJavaMigration {
        private final IdGenerator ids;

        V2__Seed(IdGenerator ids) {
            this.ids = ids;
        }

        @Override
        public void migrate(Context context) throws SQLException {
            try (PreparedStatement insert = context.getConnection().prepareStatement("INSERT INTO items VALUES (?)")) {
                insert.setLong(1, ids.nextId());
                insert.executeUpdate();
            }
        }
    }
}
