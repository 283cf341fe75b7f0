package io.github.snowflakeid.worker.mongodb;

import com.mongodb.MongoClientException;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoInterruptedException;
import com.mongodb.ReadPreference;
import com.mongodb.reactivestreams.client.MongoDatabase;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.mongodb.MongoStore.Commands;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.bson.BsonDocument;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * The mongodb strategy, over {@code org.mongodb:mongodb-driver-reactivestreams}. The generator's own thread waits for
 * the replies.
 */
public final class ReactiveMongoStore {

    private ReactiveMongoStore() {}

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
                command -> await(limited.runCommand(command, ReadPreference.primary(), BsonDocument.class)),
                database.getName(),
                collection);
    }

    private static BsonDocument await(Publisher<BsonDocument> publisher) {
        Future<BsonDocument> reply = Mono.from(publisher).single().toFuture();
        try {
            // The driver's time-out should come first, because it says why.
            return reply.get(Commands.TIMEOUT_SECONDS + 1, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new MongoClientException("Failed", e);
        } catch (TimeoutException e) {
            throw new MongoClientException("Timed out waiting for a reply", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MongoInterruptedException("Interrupted while waiting for a reply", e);
        } finally {
            reply.cancel(false);
        }
    }
}
