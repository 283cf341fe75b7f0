package io.github.snowflakeid.autoconfigure.keys;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.github.snowflakeid.IdGenerator;
import org.springframework.beans.factory.BeanFactory;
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
    IdentifierGenerator snowflakeMybatisPlusKeys(BeanFactory beans) {
        IdGenerator generator = new LazyIdGenerator(beans);
        return entity -> generator.nextId();
    }
}
