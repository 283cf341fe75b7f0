package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.MongoKeyCallback;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Fills in keys for blocking Spring Data MongoDB. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(
        name = {"org.springframework.data.mongodb.core.mapping.MongoMappingContext", "com.mongodb.client.MongoClient"})
class DataMongoConfiguration {

    @Bean
    MongoKeyCallback snowflakeDataMongoKeys(KeySources sources) {
        return new MongoKeyCallback(sources);
    }
}
