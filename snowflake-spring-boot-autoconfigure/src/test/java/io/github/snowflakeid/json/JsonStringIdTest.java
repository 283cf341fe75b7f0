package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.BootsMapper;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The consumer matrix runs this same file on Jackson 3. */
class JsonStringIdTest {

    private static final long ID = 653247040368672768L;

    private final BootsMapper mapper = new BootsMapper();

    record Order(
            @JsonStringId long id,
            @JsonStringId List<Long> items,
            @JsonStringId Map<String, Long> links,
            long total) {}

    static class Bean {
        @JsonStringId
        public Long id;
    }

    @Test
    void recordsAndCollectionsAreWrittenAsStringsAndReadFromEither() throws Exception {
        Order order = new Order(ID, List.of(ID), Map.of("a", ID), 5);
        String json = "{\"id\":\"#\",\"items\":[\"#\"],\"links\":{\"a\":\"#\"},\"total\":5}";

        assertThat(mapper.writeValueAsString(order)).isEqualTo(json.replace("#", "" + ID));
        assertThat(mapper.readValue(json.replace("#", "" + ID), Order.class)).isEqualTo(order);
        assertThat(mapper.readValue(json.replace("\"#\"", "" + ID), Order.class))
                .isEqualTo(order);
    }

    @Test
    void soAreFields() throws Exception {
        assertThat(mapper.writeValueAsString(mapper.readValue("{\"id\":" + ID + "}", Bean.class)))
                .isEqualTo("{\"id\":\"" + ID + "\"}");
    }
}
