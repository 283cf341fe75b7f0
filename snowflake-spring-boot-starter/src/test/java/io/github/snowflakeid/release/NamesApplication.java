package io.github.snowflakeid.release;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.testing.MapStore;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.endpoint.invoke.ParameterValueMapper;
import org.springframework.boot.actuate.endpoint.web.EndpointMediaTypes;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpointDiscoverer;
import org.springframework.boot.actuate.health.HealthContributorRegistry;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.mongo.MongoAutoConfiguration;
import org.springframework.boot.autoconfigure.mongo.MongoReactiveAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Lists the names that the library shows, one fact to a line. It runs on the latest release too. */
@EnableAutoConfiguration(
        exclude = {
            DataSourceAutoConfiguration.class,
            MongoAutoConfiguration.class,
            MongoReactiveAutoConfiguration.class,
            RedisAutoConfiguration.class
        })
class NamesApplication {

    private static final List<Class<?>> INJECTED_TYPES = List.of(
            IdGenerator.class,
            SnowflakeGenerator.class,
            IdLayout.class,
            PublicIds.class,
            IdCounter.class,
            IdCounters.class);
    private static final Instant TIME = Instant.parse("2030-01-01T00:00:00Z");

    @Bean
    MarkStore store() {
        return new MapStore();
    }

    @Bean
    InstantSource snowflakeClock() {
        return InstantSource.fixed(TIME);
    }

    /** Takes a file with a manual, and the file to which it writes what that manual shows. */
    public static void main(String[] arguments) throws IOException {
        Path names = Path.of(arguments[1]);
        Files.write(names, list(Manual.of(Files.readString(Path.of(arguments[0]))), names.getParent()));
    }

    static Set<String> list(Manual manual, Path stateDirectory) throws IOException {
        Set<String> facts = new TreeSet<>();
        new JarNames(manual, facts).addAll();
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(NamesApplication.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--management.endpoints.web.exposure.include=*",
                        "--snowflake.state-directory=" + stateDirectory,
                        "--snowflake.generators.short.layout.preset=javascript",
                        "--snowflake.counters.invoice.start=1",
                        "--snowflake.public-id.keys=AAECAwQFBgcICQoLDA0ODw==")) {
            addMeters(context, manual, facts);
            addEndpoints(context, manual, facts);
            addBeans(context, manual, facts);
            context.getBean(HealthContributorRegistry.class).stream()
                    .filter(contributor ->
                            contributor.getName().startsWith("snowflake") && manual.names(contributor.getName()))
                    .forEach(contributor -> facts.add("health contributor " + contributor.getName()));
        }
        return facts;
    }

    private static void addMeters(ConfigurableApplicationContext context, Manual manual, Set<String> facts) {
        for (Meter meter : context.getBean(MeterRegistry.class).getMeters()) {
            Meter.Id id = meter.getId();
            String name = id.getName();
            if (name.startsWith("snowflake.") && manual.names(name.replaceFirst("snowflake\\.(counter\\.)?", ""))) {
                facts.add("meter " + name + " is a " + id.getType()
                        + (id.getBaseUnit() == null ? "" : " in " + id.getBaseUnit()));
                id.getTags().stream()
                        .filter(tag -> manual.names(tag.getKey(), tag.getValue()))
                        .forEach(tag ->
                                facts.add("meter " + name + " has the tag " + tag.getKey() + "=" + tag.getValue()));
            }
        }
    }

    private static void addEndpoints(ConfigurableApplicationContext context, Manual manual, Set<String> facts) {
        new WebEndpointDiscoverer(
                        context,
                        ParameterValueMapper.NONE,
                        EndpointMediaTypes.DEFAULT,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of())
                .getEndpoints().stream()
                        .filter(endpoint -> endpoint.getRootPath().startsWith("snowflake"))
                        .filter(endpoint -> manual.names("actuator/" + endpoint.getRootPath()))
                        .flatMap(endpoint -> endpoint.getOperations().stream())
                        .forEach(operation -> facts.add("endpoint " + operation.getType() + " /"
                                + operation.getRequestPredicate().getPath().replaceAll("\\{[^}]*}", "*")));
    }

    /** The manual promises a named generator or counter under its qualifier, whatever its bean is called. */
    private static void addBeans(ConfigurableApplicationContext context, Manual manual, Set<String> facts) {
        for (Class<?> type : INJECTED_TYPES) {
            for (String name : context.getBeanNamesForType(type)) {
                String kind = " is a " + type.getSimpleName();
                facts.add("bean of the type " + type.getSimpleName());
                if (manual.matches(Pattern.quote("`" + name + "`"))) {
                    facts.add("bean " + name);
                    facts.add("bean " + name + kind);
                }
                Stream.of("short", "invoice")
                        .filter(qualifier -> BeanFactoryAnnotationUtils.isQualifierMatch(
                                qualifier::equals, name, context.getBeanFactory()))
                        .forEach(qualifier -> facts.add("qualifier " + qualifier + kind));
            }
        }
        SnowflakeGenerator ids = context.getBean("snowflakeIdGenerator", SnowflakeGenerator.class);
        if (Duration.between(TIME, ids.layout().decode(ids.nextId()).timestamp())
                        .abs()
                        .toSeconds()
                == 0) {
            facts.add("bean snowflakeClock is the clock");
        }
    }
}
