package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.ReactiveMongoKeyCallback;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Fills in keys for reactive Spring Data MongoDB. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(
        name = {
            "org.springframework.data.mongodb.core.mapping.MongoMappingContext",
            "com.mongodb.reactivestreams.client.MongoClient",
            "reactor.core.publisher.Mono"
        })
class ReactiveDataMongoConfiguration {

    @Bean
    ReactiveMongoKeyCallback snowflakeReactiveDataMongoKeys(KeySources sources) {
        return new ReactiveMongoKeyCallback(sources);
    }
}
