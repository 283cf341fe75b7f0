package io.github.snowflakeid.autoconfigure.keys;

import com.baomidou.mybatisplus.autoconfigure.MybatisPlusProperties;
import com.baomidou.mybatisplus.autoconfigure.SqlSessionFactoryBeanCustomizer;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.mybatis.MybatisFactories;
import io.github.snowflakeid.persistence.internal.mybatis.MybatisKeyInterceptor;
import io.github.snowflakeid.persistence.internal.mybatis.MybatisPlusFactories;
import io.github.snowflakeid.persistence.internal.mybatis.MybatisPlusKeys;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

/** Fills in keys for MyBatis, and so for MyBatis-Plus. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.apache.ibatis.session.SqlSessionFactory")
class MybatisConfiguration {

    @Bean
    static MybatisFactories snowflakeMybatisKeys(BeanFactory beans) {
        SingletonSupplier<MybatisKeyInterceptor> keys =
                SingletonSupplier.of(() -> new MybatisKeyInterceptor(beans.getBean(KeySources.class)));
        return new MybatisFactories() {
            @Override
            protected void prepare(org.apache.ibatis.session.Configuration configuration) {
                configuration.addInterceptor(keys.obtain());
            }

            @Override
            protected void check(org.apache.ibatis.session.Configuration configuration) {
                keys.obtain().check(configuration);
            }
        };
    }

    /** Makes MyBatis-Plus's {@code IdType.ASSIGN_ID} use our generator. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator")
    static class Plus {

        @Bean
        @ConditionalOnMissingBean
        IdentifierGenerator snowflakeMybatisPlusKeys(KeySources sources) {
            return new MybatisPlusKeys(sources);
        }

        @Bean
        static MybatisPlusFactories snowflakeMybatisPlusFactories(BeanFactory beans) {
            return new MybatisPlusFactories(beans);
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(name = "com.baomidou.mybatisplus.autoconfigure.SqlSessionFactoryBeanCustomizer")
        static class WithItsStarter {

            /** This runs after every MybatisPlusPropertiesCustomizer, and before the generator bean is applied. */
            @Bean
            SqlSessionFactoryBeanCustomizer snowflakeMybatisPlusChoice(
                    MybatisPlusFactories factories, ObjectProvider<MybatisPlusProperties> properties) {
                return factory -> properties.ifUnique(found -> factories.keepChoiceIn(found.getGlobalConfig()));
            }
        }
    }
}
