package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.web.StringIdAdvice;
import io.github.snowflakeid.json.internal.web.WebMvcBinding;
import io.github.snowflakeid.json.internal.web.WebMvcBodies;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** IDs in Spring MVC. It stands apart from the generator, so that turning that off lets no raw ID in. */
@AutoConfiguration
@ConditionalOnClass(RequestMappingHandlerAdapter.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Import(ApiConfiguration.class)
class WebMvcIdsAutoConfiguration {

    @Bean
    WebMvcBinding snowflakeWebMvcBinding(ApplicationContext context, PublicIds publicIds) {
        return new WebMvcBinding(context, publicIds, new IdsInUse(context, publicIds));
    }

    @Bean
    WebMvcBodies snowflakeWebMvcBodies(
            ApplicationContext context, UnsafeNumbers rule, List<IdModule> modules, List<UnsafeNumbers.Net> nets) {
        return new WebMvcBodies(context, rule, modules, nets);
    }

    @Bean
    StringIdAdvice snowflakeStringIdAdvice() {
        return new StringIdAdvice();
    }
}
