package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.web.StringIdAdvice;
import io.github.snowflakeid.json.internal.web.WebIds;
import io.github.snowflakeid.json.internal.web.WebMvcIds;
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
    WebMvcIds snowflakeWebMvcIds(
            ApplicationContext context,
            PublicIds publicIds,
            StringIdSwitch strings,
            UnsafeNumbers rule,
            List<IdModule> modules,
            List<UnsafeNumbers.Net> nets) {
        IdsInUse inUse = new IdsInUse(context, publicIds);
        return new WebMvcIds(
                context, new WebIds.Setup(publicIds, inUse.hasKeys(), inUse, strings, rule, modules, nets));
    }

    @Bean
    StringIdAdvice snowflakeStringIdAdvice() {
        return new StringIdAdvice();
    }
}
