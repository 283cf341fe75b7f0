package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.columns.HibernateSchema;
import io.github.snowflakeid.persistence.internal.columns.MappedSchema;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateKeyGenerator;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import jakarta.persistence.EntityManagerFactory;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Fills in keys for Hibernate, and has their columns checked. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = {"org.hibernate.Session", "jakarta.persistence.EntityManagerFactory"})
@Import(ColumnCheck.class)
class HibernateConfiguration {

    /** Has the columns of every JPA factory checked. A lazy factory is not started for that. */
    @Bean
    MappedSchema.Finder snowflakeHibernateColumns(ConfigurableListableBeanFactory beans) {
        return () -> Stream.of(beans.getBeanNamesForType(EntityManagerFactory.class, false, false))
                .filter(beans::containsSingleton)
                .map(name -> new HibernateSchema(beans.getBean(name, EntityManagerFactory.class)))
                .toList();
    }

    /** Hands the generator to every JPA factory of the context, as a Hibernate setting. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean")
    static class WithSpringOrm implements BeanPostProcessor {
        private final BeanFactory beans;

        WithSpringOrm(BeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (bean instanceof AbstractEntityManagerFactoryBean factory) {
                factory.getJpaPropertyMap().putIfAbsent(HibernateKeyGenerator.SETTING, beans.getBean(KeySources.class));
            }
            return bean;
        }
    }
}
