package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.HibernateKeyGenerator;
import io.github.snowflakeid.persistence.internal.KeySources;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands the generator to every JPA factory of the context, as a Hibernate setting. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = {"org.hibernate.Session", "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
class HibernateConfiguration {

    @Bean
    static BeanPostProcessor snowflakeHibernateSetting(BeanFactory beans) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof AbstractEntityManagerFactoryBean factory) {
                    factory.getJpaPropertyMap()
                            .putIfAbsent(HibernateKeyGenerator.SETTING, beans.getBean(KeySources.class));
                }
                return bean;
            }
        };
    }
}
