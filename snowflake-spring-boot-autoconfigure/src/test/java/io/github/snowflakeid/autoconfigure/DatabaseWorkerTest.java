package io.github.snowflakeid.autoconfigure;

import static io.github.snowflakeid.testing.Contexts.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.WorkerIdStrategy;
import io.github.snowflakeid.sql.IdSql;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Database;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.StringUtils;

/** An application beside {@code snowflake_next_id()}, whose script Flyway or Liquibase runs. */
@Tag("server")
class DatabaseWorkerTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"flyway", "liquibase"})
    void itStartsOnlyIfItCannotTakeTheDatabasesWorkerId(String tool) throws IOException {
        String header =
                tool.equals("flyway") ? "" : "--liquibase formatted sql\n--changeset app:ids splitStatements:false\n";
        Path script =
                Files.writeString(directory.resolve("V1__ids.sql"), header + IdSql.postgresql(IdLayout.TWITTER, 1023));
        try (Database postgres = Database.postgres();
                URLClassLoader withScript = new URLClassLoader(
                        new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            ApplicationContextRunner runner = Contexts.runner(directory)
                    .withClassLoader(withScript)
                    .withBean(HikariDataSource.class, () -> Database.pool(postgres.url()))
                    .withConfiguration(Contexts.boots(StringUtils.capitalize(tool) + "AutoConfiguration"))
                    .withPropertyValues(
                            "spring.flyway.locations=filesystem:" + directory,
                            "spring.liquibase.change-log=classpath:" + script.getFileName());

            runner.run(context -> assertFailure(context).contains("worker ID 1023", "snowflake.max-worker-id=1022"));
            runner.withPropertyValues("snowflake.worker-id=1023")
                    .run(context -> assertFailure(context).contains("another snowflake.worker-id"));
            runner.withPropertyValues("snowflake.datacenter-id=31")
                    .run(context -> assertFailure(context).contains("snowflake.max-worker-id=30"));
            for (String safe : List.of("max-worker-id=1022", "worker-id=7", "datacenter-id=3")) {
                runner.withPropertyValues("snowflake." + safe)
                        .run(context -> assertThat(context).hasNotFailed());
            }
            assertThat(IdLayout.TWITTER
                            .decode(postgres.sql().queryForObject("SELECT snowflake_next_id()", Long.class))
                            .workerId())
                    .isEqualTo(1023);
        }
    }

    @Test
    void everyGeneratorIsAskedAboutEverySchema() {
        try (Database postgres = Database.postgres()) {
            postgres.sql()
                    .execute("CREATE SCHEMA aside; SET search_path = aside;" + IdSql.postgresql(IdLayout.TWITTER, 1023)
                            + "RESET search_path");
            ApplicationContextRunner runner =
                    Contexts.runner(directory).withBean(HikariDataSource.class, () -> Database.pool(postgres.url()));

            runner.withPropertyValues("snowflake.worker-id=1023")
                    .run(context -> assertFailure(context).contains("worker ID 1023", "aside"));
            runner.withPropertyValues("snowflake.worker-id=7", "snowflake.generators.orders.worker-id=1023")
                    .run(context -> assertFailure(context).contains("snowflake.generators.orders", "worker ID 1023"));
            runner.withBean(WorkerIdStrategy.class, () -> WorkerIdStrategy.fixed(7))
                    .run(context -> assertThat(context).hasNotFailed());

            postgres.sql().execute("""
                    CREATE SEQUENCE public.snowflake_id_seq;
                    COMMENT ON SEQUENCE public.snowflake_id_seq IS 'snowflake-sql/1 epoch=1288834974657 tick=1 bits=41+10+12<<0 node=1023'
                    """);
            runner.withPropertyValues("snowflake.worker-id=7")
                    .run(context -> assertFailure(context).contains("both make IDs under worker ID 1023"));
        }
    }
}
