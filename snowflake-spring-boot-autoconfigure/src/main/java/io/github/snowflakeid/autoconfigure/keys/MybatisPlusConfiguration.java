package io.github.snowflakeid.autoconfigure.keys;

import com.baomidou.mybatisplus.autoconfigure.MybatisPlusProperties;
import com.baomidou.mybatisplus.autoconfigure.SqlSessionFactoryBeanCustomizer;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.MybatisPlusKeys;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes MyBatis-Plus's {@code IdType.ASSIGN_ID} use our generator. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator")
class MybatisPlusConfiguration {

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
