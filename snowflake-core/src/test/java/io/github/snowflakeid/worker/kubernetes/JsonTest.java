package io.github.snowflakeid.worker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest {
    private final ObjectMapper jackson = new ObjectMapper();

    @Test
    void anyTextAndEveryLiteralComeBackAsJacksonReadsThem() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String text =
                    new String(random.ints(20, 0, i % 2 == 0 ? 0x80 : 0xD800).toArray(), 0, 20);
            Map<String, Object> value = Map.of(text, Arrays.asList(text, -1.5e30, 7, true, null, Map.of(), List.of()));
            String json = jackson.writerWithDefaultPrettyPrinter().writeValueAsString(value);
            assertThat(jackson.readTree(Json.write(Json.read(json)))).isEqualTo(jackson.readTree(json));
            assertThat(Json.read(json.substring(0, random.nextInt(json.length()))))
                    .isNull();
        }
    }

    @Test
    void managedFieldsAreSkippedAndDeepNestingIsRefused() {
        assertThat(Json.read("{\"managedFields\":[{\"]\\\"\":[]}],\"a\":\"b\"}"))
                .isEqualTo(Map.of("a", "b"));
        assertThat(Json.read("[".repeat(100_000))).isNull();
    }
}
