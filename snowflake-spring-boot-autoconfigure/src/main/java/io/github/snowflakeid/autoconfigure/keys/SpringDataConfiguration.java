package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.SpringDataCheck;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.mapping.context.MappingContext;

/** Checks the entities of every Spring Data module at start-up. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.data.mapping.context.MappingContext")
class SpringDataConfiguration {

    @Bean
    SpringDataCheck snowflakeSpringDataCheck(KeySources sources, ObjectProvider<MappingContext<?, ?>> contexts) {
        return new SpringDataCheck(sources, contexts);
    }
}
