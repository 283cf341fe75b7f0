package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.NamedBeans;
import io.github.snowflakeid.counter.IdCounter;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines a counter for each entry of {@code snowflake.counters}. */
record NamedCounters(Environment environment) implements ImportBeanDefinitionRegistrar {

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (String name : Counters.NAMED.names(environment)) {
            registry.registerBeanDefinition(
                    Counters.NAMED.beanName(name),
                    NamedBeans.definition(name, IdCounter.class, CounterFactory.BEAN_NAME, "named"));
        }
    }
}
