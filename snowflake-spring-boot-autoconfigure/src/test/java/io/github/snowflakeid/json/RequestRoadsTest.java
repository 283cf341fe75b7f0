package io.github.snowflakeid.json;

import static io.github.snowflakeid.json.PublicIdRequestContract.ID;
import static io.github.snowflakeid.json.PublicIdRequestContract.KEYS;
import static io.github.snowflakeid.json.PublicIdRequestContract.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.json.PublicIdRequestContract.LineId;
import io.github.snowflakeid.json.PublicIdRequestContract.OrderId;
import io.github.snowflakeid.json.PublicIdRequestContract.Orders;
import io.github.snowflakeid.json.PublicIdRequestContract.Query;
import io.github.snowflakeid.json.PublicIdRequestContract.TypedQuery;
import io.github.snowflakeid.testing.Contexts;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.propertyeditors.StringTrimmerEditor;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.FilterType;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.web.config.EnableSpringDataWebSupport;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.samples.tickets.Tickets;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.validation.BindException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;

/** The less direct ways in which Spring MVC meets an ID in a request. */
class RequestRoadsTest {
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(Contexts.boots("WebMvcIdsAutoConfiguration"))
            .withUserConfiguration(Mvc.class);

    @Test
    void anEntityIsFoundByItsPublicIdAndNotByItsKey() {
        WebApplicationContextRunner shop = runner.withConfiguration(
                        Contexts.boots("DataSourceAutoConfiguration", "HibernateJpaAutoConfiguration"))
                .withUserConfiguration(Shop.class)
                .withPropertyValues("spring.jpa.hibernate.ddl-auto=create-drop");
        shop.run(context -> assertThat(get(context, "/purchases/" + ID).getStatus())
                .as("with no key")
                .isEqualTo(500));
        shop.withPropertyValues(KEYS).run(context -> {
            context.getBean(Purchases.class).save(new Purchase("stored"));
            context.getBean(Parcels.class).save(new Parcel());
            for (String place : List.of("/purchases/", "/parcels/", "/refunds?purchase=", "/refunds?more=")) {
                assertThat(get(context, place + TEXT).getContentAsString())
                        .as(place)
                        .contains("stored");
                assertThat(get(context, place + ID).getStatus()).as(place).isEqualTo(400);
            }
            assertThat(get(context, "/purchases/" + TEXT).getContentAsString()).endsWith("/purchases/" + TEXT);
        });
    }

    @Test
    void aBadIdIsTheUsualTypeMismatchAndALinkHasTheTextOfATypedId() {
        runner.withUserConfiguration(Orders.class, Mismatches.class, Links.class)
                .withPropertyValues(KEYS)
                .run(context -> {
                    assertThat(get(context, "/path/" + ID).getContentAsString()).isEqualTo("bad id");
                    assertThat(get(context, "/typed/path/" + ID).getContentAsString())
                            .isEqualTo("bad id");
                    assertThat(get(context, "/links").getContentAsString())
                            .contains("/typed/path/" + TEXT, "/typed/list?ids=" + TEXT, "/typed/digits/7");
                });
    }

    @Test
    void aFunctionalEndpointBindsOnlyPublicIds() {
        runner.withUserConfiguration(Routes.class).withPropertyValues(KEYS).run(context -> {
            for (String place : List.of("/bound?id=", "/edited?id=")) {
                assertThat(get(context, place + TEXT).getContentAsString()).contains("" + ID);
                assertThat(get(context, place + ID).getStatus()).isEqualTo(400);
            }
        });
    }

    @Test
    void aRequestIsWrappedOnlyInAnApplicationThatDeclaresAnId() {
        routesIn("com.example.plain")
                .run(context -> assertThat(get(context, "/wrapped").getContentAsString())
                        .isEqualTo("false"));
        routesIn(getClass().getPackageName())
                .run(context ->
                        assertThat(get(context, "/edited?id=" + ID).getStatus()).isEqualTo(500));
    }

    @Test
    void anApplicationUnderSpringsPackageIsCheckedToo() {
        runner.withUserConfiguration(Tickets.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("@JsonIdentityInfo would show"));
    }

    private WebApplicationContextRunner routesIn(String packageName) {
        return runner.withUserConfiguration(Routes.class)
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context.getBeanFactory(), packageName));
    }

    private static MockHttpServletResponse get(WebApplicationContext context, String uri) throws Exception {
        return MockMvcBuilders.webAppContextSetup(context)
                .build()
                .perform(MockMvcRequestBuilders.get(uri))
                .andReturn()
                .getResponse();
    }

    @EnableWebMvc
    static class Mvc {}

    static class Routes {
        @Bean
        RouterFunction<ServerResponse> functions() {
            return RouterFunctions.route()
                    .GET("/wrapped", request -> ServerResponse.ok().body("" + Proxy.isProxyClass(request.getClass())))
                    .GET("/bound", request -> ServerResponse.ok().body("" + request.bind(TypedQuery.class)))
                    .GET(
                            "/edited",
                            request -> ServerResponse.ok()
                                    .body(""
                                            + request.bind(
                                                    Query.class,
                                                    binder -> binder.registerCustomEditor(
                                                            String.class, new StringTrimmerEditor(true)))))
                    .onError(
                            BindException.class,
                            (e, request) -> ServerResponse.badRequest().build())
                    .build();
        }
    }

    @RestControllerAdvice
    static class Mismatches {
        @ExceptionHandler
        String mismatch(MethodArgumentTypeMismatchException e) {
            return "bad " + e.getName();
        }

        @ExceptionHandler
        String anythingElse(Exception e) {
            return "unexpected";
        }
    }

    @RestController
    static class Links {
        @GetMapping("/links")
        String links() {
            return MvcUriComponentsBuilder.fromMethodName(Orders.class, "typedPath", new OrderId(ID))
                            .toUriString()
                    + MvcUriComponentsBuilder.fromMethodName(Orders.class, "typedList", List.of(new OrderId(ID)))
                            .toUriString()
                    + MvcUriComponentsBuilder.fromMethodName(Orders.class, "digits", new LineId(7))
                            .toUriString();
        }
    }

    @Entity(name = "Purchase")
    public static class Purchase {
        @Id
        @PublicId("ord")
        Long id = ID;

        String name;

        protected Purchase() {}

        public Purchase(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    @Embeddable
    @PublicId("ord")
    public record ParcelId(long id) {}

    @Entity(name = "Parcel")
    public static class Parcel {
        @EmbeddedId
        ParcelId id = new ParcelId(ID);

        String name = "stored";
    }

    interface Purchases extends CrudRepository<Purchase, Long> {}

    interface Parcels extends CrudRepository<Parcel, ParcelId> {}

    record Refund(Purchase purchase, List<Purchase> more) {}

    @RestController
    @EnableSpringDataWebSupport
    @EnableJpaRepositories(
            considerNestedRepositories = true,
            includeFilters =
                    @Filter(
                            type = FilterType.ASSIGNABLE_TYPE,
                            classes = {Purchases.class, Parcels.class}))
    public static class Shop {
        @Bean
        static PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Purchase.class.getName(), Parcel.class.getName());
        }

        @GetMapping("/purchases/{id}")
        public Object purchase(@PathVariable("id") Purchase purchase) {
            return purchase + " "
                    + MvcUriComponentsBuilder.fromMethodName(Shop.class, "purchase", purchase)
                            .toUriString();
        }

        @GetMapping("/parcels/{id}")
        String parcel(@PathVariable("id") Parcel parcel) {
            return parcel.name;
        }

        @GetMapping("/refunds")
        String refund(@ModelAttribute Refund refund) {
            return "" + refund;
        }
    }
}
