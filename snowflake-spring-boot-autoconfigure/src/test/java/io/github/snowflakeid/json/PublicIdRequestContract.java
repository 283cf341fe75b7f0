package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.PublicIds;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.reactive.server.EntityExchangeResult;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What Spring MVC and WebFlux both do with a public ID in a request. */
@TestPropertySource(
        properties = {
            PublicIdRequestContract.KEYS,
            "spring.mvc.problemdetails.enabled=true",
            "spring.webflux.problemdetails.enabled=true"
        })
abstract class PublicIdRequestContract {

    static final String KEY = "q83vEjRWeJCrze8SNFZ4kfQx2m7LpA0c9VdYhUe3TsI=";
    static final String KEYS = "snowflake.public-id.keys=" + KEY;
    static final long ID = 9007199254740993L;
    static final PublicIds IDS = PublicIds.of(List.of(KEY));
    static final String TEXT = IDS.encode("ord", ID);
    static final List<String> PLACES = List.of(
            "/path/@",
            "/one?id=@",
            "/optional?id=@",
            "/list?ids=@",
            "/list?ids=" + TEXT + ",@",
            "/list?ids=" + TEXT + "&ids=@",
            "/array?ids=@",
            "/optional-set?ids=@",
            "/record?id=@",
            "/record?ids=@",
            "/form?id=@",
            "/form?ids[0]=@",
            "/typed/path/@",
            "/typed/optional?id=@",
            "/typed/list?ids=" + TEXT + ",@",
            "/typed/record?id=@",
            "/typed/header",
            "/header");

    @Autowired
    ApplicationContext context;

    abstract WebTestClient client(ApplicationContext context);

    static EntityExchangeResult<String> get(WebTestClient client, String place, String text) {
        return client.get()
                .uri(place.replace("@", text))
                .header("Order", text)
                .exchange()
                .expectBody(String.class)
                .returnResult();
    }

    static int status(WebTestClient client, String place, String text) {
        return get(client, place, text).getStatus().value();
    }

    static void assertReadsOnlyPublicIds(WebTestClient client) {
        assertThat(PLACES).allSatisfy(place -> {
            assertThat(status(client, place, TEXT)).isEqualTo(200);
            assertThat(status(client, place, "" + ID)).isEqualTo(400);
        });
    }

    static void assertServerErrors(WebTestClient client) {
        assertThat(PLACES).allSatisfy(place -> {
            assertThat(status(client, place, TEXT)).isEqualTo(500);
            assertThat(status(client, place, "" + ID)).isEqualTo(500);
        });
    }

    @ParameterizedTest
    @FieldSource("PLACES")
    void readsAPublicId(String place) {
        EntityExchangeResult<String> result = get(client(context), place, TEXT);
        assertThat(result.getStatus().value()).isEqualTo(200);
        assertThat(result.getResponseBody()).contains("" + ID);
    }

    @ParameterizedTest
    @FieldSource("PLACES")
    void refusesAllElseInTheSameWords(String place) {
        String forged = TEXT.substring(0, TEXT.length() - 1) + (TEXT.endsWith("a") ? "b" : "a");
        String otherKind = IDS.encode("usr", ID);
        List<String> texts = List.of(
                "" + ID, "0x10", "ord_", forged, otherKind, otherKind.replace("usr_", "ord_"), "7".repeat(1 << 16));
        assertThat(texts.stream()
                        .map(text -> {
                            EntityExchangeResult<String> result = get(client(context), place, text);
                            assertThat(result.getStatus().value()).isEqualTo(400);
                            // Spring's problem detail names the path of the request, and may repeat the client's own
                            // text.
                            return String.valueOf(result.getResponseBody())
                                    .replaceAll("with value: '[^']*'", "")
                                    .replaceAll("\"instance\":\"[^\"]*\"", "");
                        })
                        .distinct())
                .singleElement()
                .asString()
                .doesNotContain("" + ID, "ord", "long");
    }

    @Test
    void refusesARawNumberUnderAnIndexOfARecord() {
        assertThat(status(client(context), "/record?ids[0]=@", "" + ID)).isEqualTo(400);
    }

    @Test
    void anOptionalIdMayBeAbsentOrEmpty() {
        WebTestClient client = client(context);
        assertThat(get(client, "/optional", "").getResponseBody()).isEqualTo("Optional.empty");
        assertThat(get(client, "/optional?id=", "").getResponseBody()).isEqualTo("Optional.empty");
        assertThat(status(client, "/one?id=", "")).isEqualTo(400);
    }

    @Test
    void otherNumbersStayNumbersAndTheSliceHasNoGenerator() {
        assertThat(get(client(context), "/plain?count=@", "12").getResponseBody())
                .isEqualTo("12");
        assertThat(context.getBeanNamesForType(IdGenerator.class)).isEmpty();
    }

    @Test
    void aStringTypedIdIsItsDigits() {
        assertThat(get(client(context), "/typed/digits/@", "" + ID).getResponseBody())
                .isEqualTo("" + ID);
        assertThat(status(client(context), "/typed/digits/@", TEXT)).isEqualTo(400);
    }

    @PublicId("ord")
    record OrderId(long value) {}

    @JsonStringId
    record LineId(long value) {}

    record TypedQuery(OrderId id) {}

    record Query(@PublicId("ord") Long id, @PublicId("ord") List<Long> ids) {}

    public static class Form {
        @PublicId("ord")
        private long id;

        @PublicId("ord")
        private List<Long> ids;

        public void setId(long id) {
            this.id = id;
        }

        public List<Long> getIds() {
            return ids;
        }

        public void setIds(List<Long> ids) {
            this.ids = ids;
        }
    }

    @RestController
    public static class Orders {

        @GetMapping("/path/{id}")
        public Object path(@PathVariable("id") @PublicId("ord") long id) {
            return "" + id;
        }

        @GetMapping("/one")
        String one(@RequestParam("id") @PublicId("ord") Long id) {
            return "" + id;
        }

        @GetMapping("/optional")
        String optional(@RequestParam("id") @PublicId("ord") Optional<Long> id) {
            return "" + id;
        }

        @GetMapping("/list")
        public Object list(@RequestParam("ids") @PublicId("ord") List<Long> ids) {
            return "" + ids;
        }

        @GetMapping("/array")
        String array(@RequestParam("ids") @PublicId("ord") long[] ids) {
            return Arrays.toString(ids);
        }

        @GetMapping("/optional-set")
        String optionalSet(@RequestParam("ids") @PublicId("ord") Optional<Set<Long>> ids) {
            return "" + ids.orElseThrow();
        }

        @GetMapping("/header")
        String header(@RequestHeader("Order") @PublicId("ord") long id) {
            return "" + id;
        }

        @GetMapping("/record")
        String query(@ModelAttribute Query query) {
            return "" + query;
        }

        @GetMapping("/form")
        String form(@ModelAttribute Form form) {
            return form.id + " " + form.ids;
        }

        @GetMapping("/typed/path/{id}")
        public Object typedPath(@PathVariable("id") OrderId id) {
            return "" + id;
        }

        @GetMapping("/typed/optional")
        String typedOptional(@RequestParam("id") Optional<OrderId> id) {
            return "" + id.orElseThrow().value();
        }

        @GetMapping("/typed/list")
        public Object typedList(@RequestParam("ids") List<OrderId> ids) {
            return "" + ids.get(1).value();
        }

        @GetMapping("/typed/record")
        String typedQuery(@ModelAttribute TypedQuery query) {
            return "" + query;
        }

        @GetMapping("/typed/header")
        String typedHeader(@RequestHeader("Order") OrderId id) {
            return "" + id;
        }

        @GetMapping("/typed/digits/{id}")
        public Object digits(@PathVariable("id") LineId id) {
            return "" + id.value();
        }

        @GetMapping("/plain")
        String plain(@RequestParam("count") long count) {
            return "" + count;
        }
    }

    @Test
    void theSliceHasTheLayout() {
        assertThat(context.getBean(IdLayout.class)).isEqualTo(IdLayout.TWITTER);
    }
}
