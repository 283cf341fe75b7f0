package io.github.snowflakeid.json;

import static io.github.snowflakeid.json.PublicIdRequestContract.ID;
import static io.github.snowflakeid.json.PublicIdRequestContract.KEYS;
import static io.github.snowflakeid.json.PublicIdRequestContract.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import graphql.schema.idl.RuntimeWiring;
import io.github.snowflakeid.json.PublicIdRequestContract.LineId;
import io.github.snowflakeid.json.PublicIdRequestContract.OrderId;
import io.github.snowflakeid.testing.Contexts;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.graphql.execution.GraphQlSource;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Mono;

/** IDs in the arguments and results of Spring for GraphQL. */
class GraphQlIdsTest {
    private static final String SCHEMA = """
            type Query { echo(order: OrderInput): Order, later(id: ID): ID, wired: ID }
            input OrderInput { key: ID, id: ID, lines: [ID] }
            type Order { key: ID, id: ID, lines: [ID] }
            """;

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(Contexts.boots("GraphQlIdsAutoConfiguration"))
            .withInitializer(context -> AutoConfigurationPackages.register(
                    (BeanDefinitionRegistry) context.getBeanFactory(), "com.example.plain"))
            .withBean(AnnotatedControllerConfigurer.class);

    record Order(@PublicId("ord") long key, OrderId id, List<LineId> lines) {}

    @Controller
    static class Orders {
        @QueryMapping
        Order echo(@Argument("order") Order order) {
            return order;
        }

        @QueryMapping
        Mono<OrderId> later(@Argument("id") OrderId id) {
            return Mono.just(id);
        }
    }

    @Test
    void readsAndWritesOnlyTheDeclaredTexts() {
        runner.withUserConfiguration(Orders.class).withPropertyValues(KEYS).run(context -> {
            String query =
                    "{ echo(order: {key: \"@\", id: \"@\", lines: [7]}) { key id lines } later(id: \"@\") wired }";
            assertThat(ask(context, query.replace("@", TEXT)))
                    .isEqualTo("{data={echo={key=@, id=@, lines=[7]}, later=@, wired=@}}".replace("@", TEXT));
            assertThat(ask(context, query.replace("@", "" + ID))).contains("BAD_REQUEST", "echo=null, later=null");
        });
    }

    @Test
    void withNoKeyNoRawIdPassesEvenIfTheControllerIsInAnotherPackage() {
        runner.withUserConfiguration(Orders.class)
                .run(context -> assertThat(ask(context, "{ later(id: " + ID + ") wired }"))
                        .contains("later=null, wired=null"));
    }

    @Test
    void anApplicationThatDeclaresNoIdKeepsItsWiring() {
        runner.run(context -> {
            RuntimeWiring.Builder wiring = RuntimeWiring.newRuntimeWiring();
            context.getBean("snowflakeGraphQlIds", RuntimeWiringConfigurer.class)
                    .configure(wiring);
            assertThat(wiring.build().getDirectiveWiring()).isEmpty();
        });
    }

    private static String ask(ApplicationContext context, String query) {
        GraphQlSource.SchemaResourceBuilder source = GraphQlSource.schemaResourceBuilder()
                .schemaResources(new ByteArrayResource(SCHEMA.getBytes(StandardCharsets.UTF_8)))
                .configureRuntimeWiring(wiring ->
                        wiring.type("Query", type -> type.dataFetcher("wired", request -> new OrderId(ID))));
        context.getBeanProvider(RuntimeWiringConfigurer.class).forEach(source::configureRuntimeWiring);
        return source.build().graphQl().execute(query).toSpecification().toString();
    }
}
