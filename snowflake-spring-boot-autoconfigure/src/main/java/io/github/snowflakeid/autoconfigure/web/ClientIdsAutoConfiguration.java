package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.web.ClientIds;
import io.github.snowflakeid.json.internal.web.PublicIdPrinter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.openfeign.FeignFormatterRegistrar;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** IDs in the requests that HTTP interface and OpenFeign clients send. */
@AutoConfiguration
@ConditionalOnClass(HttpServiceProxyFactory.class)
@Import(ApiConfiguration.class)
class ClientIdsAutoConfiguration {
    @Bean
    static ClientIds snowflakeClientIds(ObjectProvider<PublicIds> publicIds) {
        return new ClientIds(publicIds);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(FeignFormatterRegistrar.class)
    static class Feign {
        @Bean
        FeignFormatterRegistrar snowflakeFeignIds(PublicIds publicIds) {
            return registry -> registry.addConverter(new PublicIdPrinter(publicIds));
        }
    }
}
