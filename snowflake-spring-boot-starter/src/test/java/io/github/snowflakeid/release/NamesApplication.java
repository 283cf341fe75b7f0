package io.github.snowflakeid.release;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.MapStore;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.endpoint.invoke.ParameterValueMapper;
import org.springframework.boot.actuate.endpoint.web.EndpointMediaTypes;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpointDiscoverer;
import org.springframework.boot.actuate.health.HealthContributorRegistry;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.mongo.MongoAutoConfiguration;
import org.springframework.boot.autoconfigure.mongo.MongoReactiveAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.ClassUtils;

/**
 * Writes the names that a running application shows to the file in its first argument, one fact to a line. It runs on
 * every release, so it names types that the first one lacks only as text.
 */
@EnableAutoConfiguration(
        exclude = {DataSourceAutoConfiguration.class, MongoAutoConfiguration.class, MongoReactiveAutoConfiguration.class
        })
class NamesApplication {

    private static final List<String> INJECTED_TYPES = List.of(
            "IdGenerator", "SnowflakeGenerator", "IdLayout", "PublicIds", "counter.IdCounter", "counter.IdCounters");

    private final Set<String> facts = new TreeSet<>();

    @Bean
    MarkStore store() {
        return new MapStore();
    }

    public static void main(String[] arguments) throws IOException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(NamesApplication.class)
                .web(WebApplicationType.NONE)
                .properties("management.endpoints.web.exposure.include=*")
                .run(arguments)) {
            NamesApplication application = context.getBean(NamesApplication.class);
            application.addMeters(context);
            application.addEndpoints(context);
            context.getBean(HealthContributorRegistry.class)
                    .forEach(contributor -> application.facts.add("health contributor " + contributor.getName()));
            INJECTED_TYPES.forEach(type -> application.addBeans(context, "io.github.snowflakeid." + type));
            Files.write(Path.of(arguments[0]), application.facts);
        }
    }

    private void addMeters(ConfigurableApplicationContext context) {
        for (Meter meter : context.getBean(MeterRegistry.class).getMeters()) {
            Meter.Id id = meter.getId();
            if (id.getName().startsWith("snowflake")) {
                facts.add("meter " + id.getName() + " is a " + id.getType() + " in " + id.getBaseUnit());
                id.getTags()
                        .forEach(tag -> facts.add(
                                "meter " + id.getName() + " has the tag " + tag.getKey() + "=" + tag.getValue()));
            }
        }
    }

    private void addEndpoints(ConfigurableApplicationContext context) {
        new WebEndpointDiscoverer(
                        context,
                        ParameterValueMapper.NONE,
                        EndpointMediaTypes.DEFAULT,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of())
                .getEndpoints()
                .forEach(endpoint -> endpoint.getOperations()
                        .forEach(operation -> facts.add("endpoint " + operation.getType() + " /"
                                + operation.getRequestPredicate().getPath().replaceAll("\\{[^}]*}", "*"))));
    }

    /** The manual promises a named generator or counter under its qualifier, whatever its bean is called. */
    private void addBeans(ConfigurableApplicationContext context, String typeName) {
        if (!ClassUtils.isPresent(typeName, null)) {
            return;
        }
        Class<?> type = ClassUtils.resolveClassName(typeName, null);
        for (String name : context.getBeanNamesForType(type)) {
            String fact = "bean " + name;
            for (String qualifier : List.of("short", "invoice")) {
                if (BeanFactoryAnnotationUtils.isQualifierMatch(qualifier::equals, name, context.getBeanFactory())) {
                    fact = "qualifier " + qualifier;
                }
            }
            facts.add(fact + " is a " + type.getSimpleName());
        }
    }
}
