package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.WebMvcSlice;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.propertyeditors.CustomNumberEditor;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.http.ResponseEntity;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.client.MockMvcWebTestClient;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurationSupport;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@WebMvcSlice
@ContextConfiguration(classes = {PublicIdRequestContract.Orders.class, WebMvcIdsTest.Returns.class})
class WebMvcIdsTest extends PublicIdRequestContract {

    private final WebApplicationContextRunner bare = new WebApplicationContextRunner()
            .withConfiguration(Contexts.boots("WebMvcIdsAutoConfiguration"))
            .withUserConfiguration(Orders.class);
    private final WebApplicationContextRunner own = bare.withUserConfiguration(Enabled.class);

    @Override
    WebTestClient client(ApplicationContext context) {
        return MockMvcWebTestClient.bindToApplicationContext((WebApplicationContext) context)
                .configureClient()
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(2 << 20))
                .build();
    }

    @ParameterizedTest
    @ValueSource(classes = {Enabled.class, WebMvcConfigurationSupport.class})
    void worksUnderTheApplicationsOwnConfiguration(Class<?> configuration) {
        bare.withUserConfiguration(configuration)
                .withPropertyValues(KEYS, "snowflake.enabled=false")
                .run(context -> assertReadsOnlyPublicIds(client(context)));
    }

    @Test
    void withNoKeyItIsTheServersError() {
        own.run(context -> assertServerErrors(client(context)));
    }

    @Test
    void anApplicationsOwnConverterAppliesToOtherNumbersOnly() {
        own.withUserConfiguration(Converts.class).withPropertyValues(KEYS).run(context -> {
            assertReadsOnlyPublicIds(client(context));
            assertThat(get(client(context), "/plain?count=@", "12").getResponseBody())
                    .isEqualTo("-12");
        });
    }

    @Test
    void aBindingInitializerThatCannotReadThemStopsStartUp() {
        own.withUserConfiguration(OwnInitializer.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("extend ConfigurableWebBindingInitializer"));
    }

    @ParameterizedTest
    @ValueSource(classes = {OnResult.class, OnBody.class, OnString.class, WrongPrefix.class})
    void misuseStopsStartUp(Class<?> controller) {
        own.withUserConfiguration(controller)
                .run(context ->
                        assertThat(context).getFailure().hasMessageContaining("@PublicId in " + controller.getName()));
    }

    @Test
    void linksHaveThePublicId() {
        assertThat(get(client(context), "/links", "").getResponseBody())
                .contains("/path/" + TEXT, "/list?ids=" + TEXT)
                .doesNotContain("" + ID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/long", "/entity", "/mono", "/maybe", "/longs", "/long-array"})
    void aReturnedStringIdIsAString(String path) {
        assertThat(get(client(context), path, "").getResponseBody())
                .isEqualTo(path.length() > 5 && path.startsWith("/long") ? "[\"" + ID + "\"]" : "\"" + ID + "\"");
    }

    @Test
    void aStringIdThatCannotWorkStopsStartUp() {
        own.withUserConfiguration(Streams.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("@JsonStringId cannot work", "Streams#stream()"));
    }

    @Test
    void anApplicationsOwnNumberEditorDoesNotReadAnArgument() {
        own.withUserConfiguration(Edits.class).withPropertyValues(KEYS).run(context -> {
            assertThat(status(client(context), "/one?id=@", TEXT)).isEqualTo(200);
            assertThat(status(client(context), "/one?id=@", "" + ID)).isEqualTo(400);
        });
    }

    @ControllerAdvice
    static class Edits {
        @InitBinder
        void add(WebDataBinder binder) {
            binder.registerCustomEditor(Long.class, new CustomNumberEditor(Long.class, true));
        }
    }

    @EnableWebMvc
    static class Enabled {}

    static class OwnInitializer {
        OwnInitializer(RequestMappingHandlerAdapter adapter) {
            adapter.setWebBindingInitializer(binder -> {});
        }
    }

    @ControllerAdvice
    static class Converts {
        @InitBinder
        void add(WebDataBinder binder) {
            ((GenericConversionService) binder.getConversionService())
                    .addConverter(String.class, Long.class, text -> -Long.parseLong(text));
        }
    }

    @RestController
    static class Returns {
        @GetMapping("/links")
        String links() {
            return MvcUriComponentsBuilder.fromMethodName(Orders.class, "path", ID)
                            .toUriString() + " "
                    + MvcUriComponentsBuilder.fromMethodName(Orders.class, "list", List.of(ID))
                            .toUriString();
        }

        @GetMapping("/long")
        @JsonStringId
        long one() {
            return ID;
        }

        @GetMapping("/entity")
        @JsonStringId
        ResponseEntity<Long> entity() {
            return ResponseEntity.ok(ID);
        }

        @GetMapping("/mono")
        @JsonStringId
        Mono<Long> mono() {
            return Mono.just(ID);
        }

        @GetMapping("/maybe")
        @JsonStringId
        Optional<Long> maybe() {
            return Optional.of(ID);
        }

        @GetMapping("/longs")
        @JsonStringId
        List<Long> list() {
            return List.of(ID);
        }

        @GetMapping("/long-array")
        @JsonStringId
        long[] array() {
            return new long[] {ID};
        }
    }

    @RestController
    static class Streams {
        @GetMapping("/stream")
        @JsonStringId
        Flux<Long> stream() {
            return Flux.just(ID);
        }
    }

    @RestController
    static class OnResult {
        @GetMapping("/wrong")
        @PublicId("ord")
        Object wrong() {
            return ID;
        }
    }

    @RestController
    static class OnBody {
        @GetMapping("/wrong")
        Object wrong(@RequestBody @PublicId("ord") Long id) {
            return id;
        }
    }

    @RestController
    static class OnString {
        @GetMapping("/wrong")
        Object wrong(@RequestParam("id") @PublicId("ord") String id) {
            return id;
        }
    }

    @RestController
    static class WrongPrefix {
        @GetMapping("/wrong")
        Object wrong(@RequestParam("id") @PublicId("Ord") long id) {
            return id;
        }
    }
}
