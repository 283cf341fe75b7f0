package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.columns.DataJdbcSchema;
import io.github.snowflakeid.persistence.internal.columns.MappedSchema;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.springdata.DataJdbcKeyCallback;
import io.github.snowflakeid.persistence.internal.springdata.KeyCallback;
import io.github.snowflakeid.persistence.internal.springdata.SpringDataCheck;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;

/** Fills in keys for Spring Data JDBC, R2DBC and MongoDB. JPA's keys are left to Hibernate. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.data.mapping.context.MappingContext")
class SpringDataConfiguration {

    /** Checks the entities of every Spring Data module at start-up. */
    @Bean
    SpringDataCheck snowflakeSpringDataCheck(KeySources sources, ObjectProvider<MappingContext<?, ?>> contexts) {
        return new SpringDataCheck(sources, contexts);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.mapping.JdbcMappingContext")
    @Import(ColumnCheck.class)
    static class Jdbc {

        @Bean
        DataJdbcKeyCallback snowflakeDataJdbcKeys(KeySources sources, ObjectProvider<DataAccessStrategy> databases) {
            return new DataJdbcKeyCallback(sources, databases::getIfUnique);
        }

        /** Has Spring Data JDBC's columns checked, if it has started and it is plain which database holds them. */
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

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.r2dbc.mapping.R2dbcMappingContext")
    static class R2dbc {

        @Bean
        KeyCallback.R2dbc snowflakeDataR2dbcKeys(KeySources sources) {
            return new KeyCallback.R2dbc(sources);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {
                "org.springframework.data.mongodb.core.mapping.MongoMappingContext",
                "com.mongodb.client.MongoClient"
            })
    static class Mongo {

        @Bean
        KeyCallback.Mongo snowflakeDataMongoKeys(KeySources sources) {
            return new KeyCallback.Mongo(sources);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {
                "org.springframework.data.mongodb.core.mapping.MongoMappingContext",
                "com.mongodb.reactivestreams.client.MongoClient",
                "reactor.core.publisher.Mono"
            })
    static class ReactiveMongo {

        @Bean
        KeyCallback.ReactiveMongo snowflakeReactiveDataMongoKeys(KeySources sources) {
            return new KeyCallback.ReactiveMongo(sources);
        }
    }
}
