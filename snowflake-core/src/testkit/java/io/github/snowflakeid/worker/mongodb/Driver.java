package io.github.snowflakeid.worker.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClients;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.MongoServer;
import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bson.BsonDocument;

/** The two drivers. */
public enum Driver {
    BLOCKING,
    REACTIVE;

    /** A store with a client of its own, and the commands that this has sent. */
    public record Connection(MarkStore store, Collection<BsonDocument> sent, Runnable closer) implements AutoCloseable {
        @Override
        public void close() {
            closer.run();
        }
    }

    public Connection connect(String uri) {
        return connect(uri, MongoServer.COLLECTION);
    }

    public Connection connect(String uri, String collection) {
        Collection<BsonDocument> sent = new ConcurrentLinkedQueue<>();
        MongoClientSettings settings = MongoClientSettings.builder()
                .applyConnectionString(new ConnectionString(uri))
                .addCommandListener(new CommandListener() {
                    @Override
                    public void commandStarted(CommandStartedEvent event) {
                        sent.add(event.getCommand().clone());
                    }
                })
                .build();
        if (this == BLOCKING) {
            var client = MongoClients.create(settings);
            return new Connection(
                    BlockingMongoStore.of(client.getDatabase(MongoServer.DATABASE), collection), sent, client::close);
        }
        var client = com.mongodb.reactivestreams.client.MongoClients.create(settings);
        return new Connection(
                ReactiveMongoStore.of(client.getDatabase(MongoServer.DATABASE), collection), sent, client::close);
    }
}
