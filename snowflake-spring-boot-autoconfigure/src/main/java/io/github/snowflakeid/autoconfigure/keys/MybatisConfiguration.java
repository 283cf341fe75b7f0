package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.MybatisKeyInterceptor;
import org.apache.ibatis.session.Configuration;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.util.function.SingletonSupplier;

/** Fills in keys for MyBatis, and so for MyBatis-Plus. */
@org.springframework.context.annotation.Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.apache.ibatis.session.SqlSessionFactory")
class MybatisConfiguration {

    @Bean
    static MybatisFactories snowflakeMybatisKeys(BeanFactory beans) {
        SingletonSupplier<MybatisKeyInterceptor> keys =
                SingletonSupplier.of(() -> new MybatisKeyInterceptor(beans.getBean(KeySources.class)));
        return new MybatisFactories() {
            @Override
            void prepare(Configuration configuration) {
                configuration.addInterceptor(keys.obtain());
            }

            @Override
            void check(Configuration configuration) {
                keys.obtain().check(configuration);
            }
        };
    }
}
