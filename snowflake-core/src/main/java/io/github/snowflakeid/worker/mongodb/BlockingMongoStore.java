package io.github.snowflakeid.worker.mongodb;

import com.mongodb.MongoClientSettings;
import com.mongodb.ReadPreference;
import com.mongodb.client.MongoDatabase;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.mongodb.MongoStore.Commands;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;

/** The mongodb strategy, over {@code org.mongodb:mongodb-driver-sync}. */
public final class BlockingMongoStore {

    private BlockingMongoStore() {}

    /**
     * Creates the store. It connects when a generator first uses it.
     *
     * @param database its client stays yours to close, after the generator; its read and write settings do not apply
     * @param collection a name such as {@code snowflake_worker}; the first write creates the collection
     * @return the store
     * @throws IllegalArgumentException if the name is not valid
     */
    public static MarkStore of(MongoDatabase database, String collection) {
        MongoDatabase limited = database.withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withTimeout(Commands.TIMEOUT_SECONDS, TimeUnit.SECONDS);
        return new MongoStore(
                command -> limited.runCommand(command, ReadPreference.primary(), BsonDocument.class),
                database.getName(),
                collection);
    }
}
