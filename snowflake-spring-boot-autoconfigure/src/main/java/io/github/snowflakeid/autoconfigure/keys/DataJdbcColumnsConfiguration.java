package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.DataJdbcSchema;
import io.github.snowflakeid.persistence.internal.MappedSchema;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;

/** Has Spring Data JDBC's columns checked, if it has started and it is plain which database holds them. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.data.jdbc.core.mapping.JdbcMappingContext")
@Import(ColumnCheck.class)
class DataJdbcColumnsConfiguration {

    @Bean
    MappedSchema.Finder snowflakeDataJdbcColumns(
            ConfigurableListableBeanFactory beans,
            ObjectProvider<Dialect> dialects,
            ObjectProvider<NamedParameterJdbcOperations> templates) {
        return () -> {
            String[] mappings = beans.getBeanNamesForType(JdbcMappingContext.class, false, false);
            if (mappings.length != 1 || !beans.containsSingleton(mappings[0])) {
                return List.of();
            }
            Dialect dialect = dialects.getIfUnique();
            NamedParameterJdbcOperations template = templates.getIfUnique();
            return dialect == null || template == null
                    ? List.of()
                    : List.of(new DataJdbcSchema(
                            beans.getBean(mappings[0], JdbcMappingContext.class),
                            dialect.getIdentifierProcessing(),
                            template.getJdbcOperations()));
        };
    }
}
