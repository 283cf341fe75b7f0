package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.graphql.GraphQlIds;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.stereotype.Controller;

/** IDs in Spring for GraphQL. It stands apart from the generator, so that turning that off lets no raw ID out. */
@AutoConfiguration
@ConditionalOnClass(RuntimeWiringConfigurer.class)
@Import(ApiConfiguration.class)
class GraphQlIdsAutoConfiguration {
    @Bean
    RuntimeWiringConfigurer snowflakeGraphQlIds(ApplicationContext context, PublicIds publicIds) {
        return wiring -> {
            List<Class<?>> controllers = Arrays.stream(context.getBeanNamesForAnnotation(Controller.class))
                    .<Class<?>>map(context::getType)
                    .filter(Objects::nonNull)
                    .toList();
            if (new IdsInUse(context, publicIds).getAsBoolean()
                    || controllers.stream().anyMatch(GraphQlIds::reachesIds)) {
                controllers.forEach(GraphQlIds::check);
                wiring.directiveWiring(new GraphQlIds(publicIds));
            }
        };
    }
}
