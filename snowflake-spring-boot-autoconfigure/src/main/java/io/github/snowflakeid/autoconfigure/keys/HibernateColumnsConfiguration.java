package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.HibernateSchema;
import io.github.snowflakeid.persistence.internal.MappedSchema;
import jakarta.persistence.EntityManagerFactory;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Has the columns of every JPA factory checked. A lazy factory is not started for that. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = {"org.hibernate.Session", "jakarta.persistence.EntityManagerFactory"})
@Import(ColumnCheck.class)
class HibernateColumnsConfiguration {

    @Bean
    MappedSchema.Finder snowflakeHibernateColumns(ConfigurableListableBeanFactory beans) {
        return () -> Stream.of(beans.getBeanNamesForType(EntityManagerFactory.class, false, false))
                .filter(beans::containsSingleton)
                .map(name -> new HibernateSchema(beans.getBean(name, EntityManagerFactory.class)))
                .toList();
    }
}
