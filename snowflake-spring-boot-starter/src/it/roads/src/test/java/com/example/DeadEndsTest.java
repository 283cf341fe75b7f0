package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson2.support.spring6.http.converter.FastJsonHttpMessageConverter;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.cloud.openfeign.SpringQueryMap;
import org.springframework.data.annotation.Id;
import org.springframework.data.map.repository.config.EnableMapRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.json.GsonHttpMessageConverter;
import org.springframework.http.converter.json.JsonbHttpMessageConverter;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** A road that cannot work stops start-up, but only where an annotated type can reach it. */
class DeadEndsTest {
    record Page<T>(List<T> content) {}

    @RestController
    static class Annotated {
        @GetMapping("/page")
        ResponseEntity<Page<JavaRoads.Filter>> page() {
            return ResponseEntity.noContent().build();
        }
    }

    @RestController
    static class Untyped {
        @GetMapping("/plain")
        Page<Long> plain() {
            return new Page<>(List.of(1L));
        }

        @GetMapping("/untyped")
        Object untyped() {
            return List.of(new JavaRoads.Order(JavaRoads.ID));
        }
    }

    @RestController
    static class Linked {
        @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
        record Node(@PublicId("ord") long id) {}

        @GetMapping("/node")
        Node node() {
            return new Node(1);
        }
    }

    @RestController
    static class HiddenInXml {
        @XmlRootElement
        static class Parcel {
            @PublicId("par")
            public long id;
        }

        @GetMapping("/parcel")
        Parcel parcel() {
            return new Parcel();
        }
    }

    @RestController
    static class WholeInXml {
        @XmlRootElement
        static class Parcel {
            @JsonStringId
            public long id;
        }

        @GetMapping("/parcel")
        Parcel parcel() {
            return new Parcel();
        }
    }

    @Controller
    static class Batched {
        @BatchMapping(typeName = "Order")
        @PublicId("ord")
        List<Long> id(List<JavaRoads.Order> orders) {
            return List.of();
        }
    }

    @EnableFeignClients(clients = QueryMap.Client.class)
    static class QueryMap {
        @FeignClient(name = "self", url = "http://127.0.0.1:${server.port}")
        interface Client {
            @GetMapping("/orders")
            String find(@SpringQueryMap JavaRoads.Order query);
        }

        @Autowired
        Client client;
    }

    @EnableMapRepositories(considerNestedRepositories = true)
    static class Exported {
        public record Parcel(@Id @PublicId("par") Long id) {}

        public interface Parcels extends CrudRepository<Parcel, Long> {}
    }

    abstract static class Converts implements WebMvcConfigurer {
        abstract HttpMessageConverter<?> converter();

        @Override
        @SuppressWarnings("removal")
        public void extendMessageConverters(List<HttpMessageConverter<?>> converters) {
            converters.add(0, converter());
        }
    }

    static class Gson extends Converts {
        @Override
        HttpMessageConverter<?> converter() {
            return new GsonHttpMessageConverter();
        }
    }

    static class Jsonb extends Converts {
        @Override
        HttpMessageConverter<?> converter() {
            return new JsonbHttpMessageConverter();
        }
    }

    static class FastJson extends Converts {
        @Override
        HttpMessageConverter<?> converter() {
            return new FastJsonHttpMessageConverter();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Gson.class, Jsonb.class, FastJson.class})
    void aMapperThatIgnoresTheAnnotation(Class<?> mapper) {
        stops(
                mapper.getSimpleName() + "HttpMessageConverter ignores",
                Applications.WITHOUT_DATA_REST,
                mapper,
                Annotated.class);
    }

    @Test
    void suchAMapperServesOtherTypesAndFailsOnOneThatStartUpCouldNotSee() throws Exception {
        try (var application = Applications.start(
                WebApplicationType.SERVLET,
                Applications.WITHOUT_DATA_REST
                        + " --snowflake.json.string-ids=false --snowflake.json.unsafe-numbers=ignore",
                Gson.class,
                Untyped.class)) {
            RestClient client = RestClient.create(
                    "http://127.0.0.1:" + application.getEnvironment().getProperty("server.port"));
            assertThat(client.get().uri("/plain").retrieve().body(String.class)).isEqualTo("{\"content\":[1]}");
            assertThatThrownBy(() -> client.get().uri("/untyped").retrieve().body(String.class))
                    .hasMessageStartingWith("500")
                    .hasMessageNotContaining("" + JavaRoads.ID);
        }
        assertThatThrownBy(() -> Applications.start(
                                WebApplicationType.SERVLET, Applications.WITHOUT_DATA_REST, Gson.class, Untyped.class)
                        .close())
                .hasStackTraceContaining("snowflake.json.string-ids cannot work");
    }

    @Test
    void jaxbCannotHideAnIdButKeepsItWhole() throws Exception {
        stops("Jaxb2RootElementHttpMessageConverter ignores", Applications.WITHOUT_DATA_REST, HiddenInXml.class);
        try (var application =
                Applications.start(WebApplicationType.SERVLET, Applications.WITHOUT_DATA_REST, WholeInXml.class)) {
            assertThat(application.isRunning()).isTrue();
        }
    }

    @Test
    void springDataRest() {
        stops("Spring Data REST ignores", "--debug=false", Exported.class);
    }

    @Test
    void anObjectsIdentity() {
        stops("@JsonIdentityInfo would show", Applications.WITHOUT_DATA_REST, Linked.class);
    }

    @Test
    void aBatchMapping() {
        stops("Use @SchemaMapping", Applications.WITHOUT_DATA_REST, Batched.class);
    }

    @Test
    void aFeignQueryMap() {
        stops("@SpringQueryMap ignores", Applications.WITHOUT_DATA_REST, QueryMap.class);
    }

    private static void stops(String message, String argument, Class<?>... sources) {
        assertThatThrownBy(() -> Applications.start(WebApplicationType.SERVLET, argument, sources)
                        .close())
                .hasStackTraceContaining(message)
                .hasStackTraceContaining("PublicIds bean");
    }
}
