package io.github.snowflakeid.worker.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.model.Filters;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.MongoServer;
import io.github.snowflakeid.testing.Proxy;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A standalone server, through the blocking driver. */
@Tag("full")
class MongoStoreTest extends MarkStoreContract {

    @AutoClose
    private static MongoServer server;

    private Driver.Connection connection;

    @BeforeAll
    static void startServer() {
        server = MongoServer.orContainer();
    }

    Driver driver() {
        return Driver.BLOCKING;
    }

    @Override
    protected MarkStore newStore() {
        connection = driver().connect(server.uri());
        return connection.store();
    }

    @Override
    protected void afterClosing() {
        connection.close();
    }

    @Test
    void theStoredFormIsPinned() {
        store.compareAndSet("Pinned.1", "Key^/7", null, "Text");

        assertThat(server.database()
                        .getCollection(MongoServer.COLLECTION)
                        .find(Filters.eq("value", "Text"))
                        .first()
                        .toJson())
                .isEqualTo("{\"_id\": {\"namespace\": \"^pinned.1\", \"key\": \"^key^^/7\"}, \"value\": \"Text\"}");
    }

    @Test
    void aCaseInsensitiveCollationMergesNothing() {
        server.database().runCommand(Document.parse("{create: 'caseless', collation: {locale: 'en', strength: 1}}"));
        try (Driver.Connection caseless = driver().connect(server.uri(), "caseless")) {
            MarkStore marks = caseless.store();
            List<String> names = List.of("orders", "Orders", "ordersA", "orders.", "orders-", "..");
            Map<String, String> entries = Map.of("k", "1", "K", "2", "^k", "3", "$k\\", "$4");
            for (String name : names) {
                entries.forEach((key, value) ->
                        assertThat(marks.compareAndSet(name, key, null, value)).isTrue());
            }
            names.forEach(name -> assertThat(marks.readAll(name)).isEqualTo(entries));

            assertThat(marks.compareAndSet("orders", "k", "1", "a\\E.")).isTrue();
            for (String other : List.of("A\\E.", "a", ".*", "\\E.", "a\\E.\n")) {
                assertThat(marks.compareAndSet("orders", "k", other, "b")).isFalse();
            }
            assertThat(marks.compareAndSet("orders", "k", "a\\E.", "a\\E.")).isTrue();
        }
    }

    @Test
    void aNamespaceLongerThanAPageIsReadWhole() {
        server.database()
                .getCollection(MongoServer.COLLECTION)
                .insertMany(IntStream.rangeClosed(0, MongoStore.PAGE)
                        .mapToObj(i -> new Document("_id", new Document("namespace", namespace).append("key", "k" + i))
                                .append("value", "v"))
                        .toList());

        assertThat(store.readAll(namespace)).hasSize(MongoStore.PAGE + 1);
    }

    @Test
    void theClientsOwnConcernsDoNotApply() {
        try (Driver.Connection lax = driver().connect(server.uri() + "?w=0&readConcernLevel=local")) {
            assertThat(lax.store().compareAndSet(namespace, "k", null, "a")).isTrue();
            assertThat(lax.store().read(namespace, "k")).isEqualTo("a");

            assertThat(lax.sent())
                    .extracting(command -> command.get("writeConcern", command.get("readConcern")) + "")
                    .containsExactly("{\"w\": \"majority\", \"j\": true}", "{\"level\": \"majority\"}");
        }
    }

    @Test
    void aRejectedWriteThrows() {
        server.database().runCommand(Document.parse("{create: 'picky', validator: {value: 'only this'}}"));
        try (Driver.Connection picky = driver().connect(server.uri(), "picky")) {
            assertThatThrownBy(() -> picky.store().compareAndSet(namespace, "k", null, "a"))
                    .hasMessageContaining("failed validation");
        }
    }

    @Test
    @Timeout(25)
    void aSilentServerTimesOut() throws Exception {
        try (Proxy proxy = new Proxy(server.port());
                Driver.Connection relayed = driver().connect(server.address(proxy.port()))) {
            assertThat(relayed.store().read(namespace, "k")).isNull();
            proxy.blackHole();

            assertThatThrownBy(() -> relayed.store().compareAndSet(namespace, "k", null, "a"))
                    .isInstanceOf(WorkerUnavailableException.class);
        }
    }

    @Test
    void theServerTellsItsTime() {
        Instant now = Instant.now();
        assertThat(store.time().orElseThrow()).isBetween(now.minusSeconds(60), now.plusSeconds(60));
    }

    @Test
    void aBadCollectionNameIsRefused() {
        for (String name : List.of("", "a$b", "system.users", "a\nb", "a".repeat(121))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> BlockingMongoStore.of(server.database(), name))
                    .withMessageContaining("snowflake.mongodb.collection");
        }
    }
}
