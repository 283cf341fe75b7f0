package io.github.snowflakeid.autoconfigure.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.testing.Contexts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.autoconfigure.http.HttpMessageConverters;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.json.MappingJackson2HttpMessageConverter;
import org.springframework.mock.http.MockHttpOutputMessage;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Where the net for unsafe numbers ends, beside an application's own converters and mappers, and beside Actuator. */
class ReplyNetTest {
    private static final long ID = 653247040368672769L;
    private static final String NUMBER = "{\"key\":" + ID + "}";
    private static final String STRING = "{\"key\":\"" + ID + "\"}";
    private static final String[] ACTUATOR = {
        "EndpointAutoConfiguration", "WebEndpointAutoConfiguration", "ManagementContextAutoConfiguration"
    };

    private final WebApplicationContextRunner mvc = new WebApplicationContextRunner()
            .withConfiguration(Contexts.boots(
                    "WebMvcIdsAutoConfiguration",
                    "WebMvcAutoConfiguration",
                    "DispatcherServletAutoConfiguration",
                    "JacksonAutoConfiguration",
                    "HttpMessageConvertersAutoConfiguration"))
            .withUserConfiguration(Replies.class);

    @RestController
    static class Replies {
        @GetMapping("/key")
        Map<String, Long> key() {
            return Map.of("key", ID);
        }

        @GetMapping("/small")
        List<Long> small() {
            return List.of(1L);
        }
    }

    @Endpoint(id = "key")
    static class KeyEndpoint {
        @ReadOperation
        public Map<String, Long> key() {
            return Map.of("key", ID);
        }
    }

    private static String body(WebApplicationContext context, String path) throws Exception {
        return MockMvcBuilders.webAppContextSetup(context)
                .build()
                .perform(get(path).accept(MediaType.APPLICATION_JSON))
                .andReturn()
                .getResponse()
                .getContentAsString();
    }

    @Test
    void actuatorAndTheConverterThatClientsShareKeepTheirNumbers() {
        mvc.withConfiguration(Contexts.boots(ACTUATOR))
                .withConfiguration(Contexts.boots("ServletManagementContextAutoConfiguration"))
                .withBean(KeyEndpoint.class)
                .withPropertyValues("management.endpoints.web.exposure.include=key")
                .run(context -> {
                    assertThat(body(context, "/key")).isEqualTo(STRING);
                    assertThat(body(context, "/actuator/key")).isEqualTo(NUMBER);
                    assertThat(context.getBean(HttpMessageConverters.class))
                            .filteredOn(MappingJackson2HttpMessageConverter.class::isInstance)
                            .isNotEmpty()
                            .allSatisfy(converter -> {
                                MockHttpOutputMessage request = new MockHttpOutputMessage();
                                ((MappingJackson2HttpMessageConverter) converter)
                                        .write(Map.of("key", ID), null, request);
                                assertThat(request.getBodyAsString()).isEqualTo(NUMBER);
                            });
                });
    }

    @Test
    void actuatorKeepsItsNumbersInWebFlux() {
        new ReactiveWebApplicationContextRunner()
                .withConfiguration(Contexts.boots(ACTUATOR))
                .withConfiguration(Contexts.boots(
                        "WebFluxIdsAutoConfiguration",
                        "WebFluxAutoConfiguration",
                        "HttpHandlerAutoConfiguration",
                        "ReactiveManagementContextAutoConfiguration"))
                .withUserConfiguration(Replies.class)
                .withBean(KeyEndpoint.class)
                .withPropertyValues("management.endpoints.web.exposure.include=key")
                .run(context -> {
                    WebTestClient client = WebTestClient.bindToApplicationContext(context)
                            .configureClient()
                            .responseTimeout(Duration.ofSeconds(60))
                            .build();
                    client.get().uri("/key").exchange().expectBody(String.class).isEqualTo(STRING);
                    client.get()
                            .uri("/actuator/key")
                            .exchange()
                            .expectBody(String.class)
                            .isEqualTo(NUMBER);
                });
    }

    @Test
    void aMapperThatCannotBeCopiedKeepsItsPrefixAndItsLaterFormatOverride() {
        ObjectMapper mapper = new ObjectMapper() {};
        MappingJackson2HttpMessageConverter converter = new MappingJackson2HttpMessageConverter(mapper);
        converter.setJsonPrefix("x");
        mvc.withBean(MappingJackson2HttpMessageConverter.class, () -> converter).run(context -> {
            mapper.configOverride(Long.class).setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING));
            assertThat(body(context, "/small")).isEqualTo("x[\"1\"]");
            assertThat(body(context, "/key")).isEqualTo("x" + STRING);
        });
    }

    @Test
    void aSubclassOfTheConverterIsCoveredUnlessClientsShareIt() {
        WebMvcConfigurer own = new WebMvcConfigurer() {
            @Override
            public void extendMessageConverters(List<HttpMessageConverter<?>> converters) {
                converters.add(0, new MappingJackson2HttpMessageConverter() {});
            }
        };
        mvc.withBean(WebMvcConfigurer.class, () -> own)
                .run(context -> assertThat(body(context, "/key")).isEqualTo(STRING));
        mvc.withBean(MappingJackson2HttpMessageConverter.class, () -> new MappingJackson2HttpMessageConverter() {})
                .withPropertyValues("snowflake.json.unsafe-numbers=fail")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("unsafe-numbers cannot catch"));
    }
}
