package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.web.WebFluxBinding;
import io.github.snowflakeid.json.internal.web.WebFluxBodies;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/** IDs in WebFlux. It stands apart from the generator, so that turning that off lets no raw ID in. */
@AutoConfiguration
@ConditionalOnClass(RequestMappingHandlerAdapter.class)
@ConditionalOnWebApplication
@Import(ApiConfiguration.class)
class WebFluxIdsAutoConfiguration {

    @Bean
    WebFluxBinding snowflakeWebFluxBinding(ApplicationContext context, PublicIds publicIds) {
        return new WebFluxBinding(context, publicIds, new IdsInUse(context, publicIds));
    }

    @Bean
    WebFluxBodies snowflakeWebFluxBodies(
            ApplicationContext context, UnsafeNumbers rule, List<IdModule> modules, List<UnsafeNumbers.Net> nets) {
        return new WebFluxBodies(context, rule, modules, nets);
    }
}
