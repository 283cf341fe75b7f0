package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.springdata.KeyCallback;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import reactor.core.publisher.Mono;

class ReactiveCallbacksTest {

    record Note(@Id @SnowflakeId Long id, @SnowflakeId String reference) {}

    record Plain(@Id Long id) {}

    @Test
    void theThreadChangesOnlyWhenThereIsSomethingToFill() {
        KeySources sources = key -> () -> key.format() == null ? (Object) 1L : "1";
        KeyCallback.R2dbc r2dbc = new KeyCallback.R2dbc(sources);
        KeyCallback.ReactiveMongo mongo = new KeyCallback.ReactiveMongo(sources);
        String here = Thread.currentThread().getName();

        for (Function<Object, Publisher<Object>> callback : List.<Function<Object, Publisher<Object>>>of(
                entity -> r2dbc.onBeforeConvert(entity, SqlIdentifier.unquoted("note")),
                entity -> mongo.onBeforeConvert(entity, "note"))) {
            assertThat(threadAfter(callback.apply(new Note(null, "set")))).containsIgnoringCase("boundedElastic");
            assertThat(threadAfter(callback.apply(new Note(5L, "set")))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Note(5L, null)))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Plain(null)))).isEqualTo(here);
            assertThat(threadAfter(callback.apply(new Document("note", new Note(null, null)))))
                    .isEqualTo(here);
        }
    }

    private static String threadAfter(Publisher<Object> callback) {
        return Mono.from(callback)
                .map(entity -> Thread.currentThread().getName())
                .block(Duration.ofSeconds(60));
    }
}
