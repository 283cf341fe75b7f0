package io.github.snowflakeid.autoconfigure.keys;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.github.snowflakeid.persistence.internal.KeySources;
import io.github.snowflakeid.persistence.internal.KeyType;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

/** Makes MyBatis-Plus's {@code IdType.ASSIGN_ID} use our generator. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator")
class MybatisPlusConfiguration {

    @Bean
    @ConditionalOnMissingBean
    IdentifierGenerator snowflakeMybatisPlusKeys(KeySources sources) {
        Supplier<Supplier<Object>> ids =
                SingletonSupplier.of(() -> sources.of(new KeyType("a key of MyBatis-Plus", "", null)));
        return entity -> (Long) ids.get().get();
    }
}
