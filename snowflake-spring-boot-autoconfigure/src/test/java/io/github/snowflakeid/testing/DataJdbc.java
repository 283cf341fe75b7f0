package io.github.snowflakeid.testing;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

/** Runs the starter beside Spring Data JDBC, on a database of its own. */
public final class DataJdbc {

    private DataJdbc() {}

    public static void run(Path directory, String schema, BiConsumer<JdbcAggregateTemplate, JdbcTemplate> test) {
        EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .build();
        try {
            JdbcTemplate jdbc = new JdbcTemplate(database);
            jdbc.execute(schema);
            Contexts.runner(directory)
                    .withBean(NamedParameterJdbcTemplate.class, () -> new NamedParameterJdbcTemplate(jdbc))
                    .withUserConfiguration(Mapping.class)
                    .run(context -> test.accept(context.getBean(JdbcAggregateTemplate.class), jdbc));
        } finally {
            database.shutdown();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Mapping extends AbstractJdbcConfiguration {}
}
