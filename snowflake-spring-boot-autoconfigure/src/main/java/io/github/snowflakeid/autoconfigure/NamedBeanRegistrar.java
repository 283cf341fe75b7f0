package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.autoconfigure.internal.beans.NamedBeans;
import io.github.snowflakeid.counter.IdCounter;
import java.util.Set;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines a generator and a layout for each entry of {@code snowflake.generators}, and a counter for each entry of
 * {@code snowflake.counters}.
 */
record NamedBeanRegistrar(Environment environment) implements ImportBeanDefinitionRegistrar {

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (String name : Generators.NAMED.names(environment)) {
            String bean = Generators.NAMED.beanName(name);
            registry.registerBeanDefinition(bean, onlyByQualifier(name, SnowflakeGenerator.class, "named"));
            registry.registerBeanDefinition(bean + ".layout", onlyByQualifier(name, IdLayout.class, "layout"));
        }
        Set<String> counters = Counters.NAMED.names(environment);
        if (!counters.isEmpty()) {
            registry.registerBeanDefinition(CounterFactory.BEAN_NAME, new RootBeanDefinition(CounterFactory.class));
        }
        for (String name : counters) {
            registry.registerBeanDefinition(
                    Counters.NAMED.beanName(name),
                    NamedBeans.definition(name, IdCounter.class, CounterFactory.BEAN_NAME, "named"));
        }
    }

    private static RootBeanDefinition onlyByQualifier(String name, Class<?> type, String method) {
        RootBeanDefinition bean = NamedBeans.definition(name, type, GeneratorFactory.BEAN_NAME, method);
        bean.setDefaultCandidate(false);
        return bean;
    }
}
