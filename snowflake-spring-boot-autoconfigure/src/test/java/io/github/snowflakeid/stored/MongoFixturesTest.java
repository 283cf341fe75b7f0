package io.github.snowflakeid.stored;

import com.mongodb.client.MongoCollection;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.MongoServer;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A line is a document, in the extended JSON that keeps its types. */
@Tag("full")
class MongoFixturesTest extends StoreFixtures {

    @AutoClose
    private final MongoServer server = MongoServer.orContainer();

    MongoFixturesTest() {
        super("mongodb.jsonl", MongoServer.Opener.class);
    }

    @Override
    String address() {
        return server.address(server.port());
    }

    @Override
    void wipe() {
        server.wipe();
    }

    @Override
    List<String> dump() {
        JsonWriterSettings exact =
                JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
        return collection().find().map(document -> document.toJson(exact)).into(new ArrayList<>()).stream()
                .sorted()
                .toList();
    }

    @Override
    void load(List<String> lines) {
        collection().insertMany(lines.stream().map(BsonDocument::parse).toList());
    }

    @Override
    MarkStore open() {
        return server.store();
    }

    private MongoCollection<BsonDocument> collection() {
        return server.database().getCollection(MongoServer.COLLECTION, BsonDocument.class);
    }
}
