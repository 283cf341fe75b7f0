package io.github.snowflakeid.worker.mongodb;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.WriteConcern;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.SettingException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** One document per entry: {@code {_id: {namespace, key}, value}}. */
final class MongoStore implements MarkStore {

    /** This many of the largest entries fit in one reply several times over. */
    static final int PAGE = 5_000;

    private static final String ID = "_id";
    private static final String VALUE = "value";

    private final Commands commands;
    private final String database;
    private final String collection;

    MongoStore(Commands commands, String database, String collection) {
        if (!collection.matches("(?!system\\.)\\w[\\w.-]{0,119}")) {
            throw new SettingException(
                    "mongodb.collection",
                    collection,
                    "not a name for a collection.",
                    "Use up to 120 letters, digits and ._- that do not start with a dot, a dash or 'system.'.");
        }
        this.commands = commands;
        this.database = database;
        this.collection = collection;
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        Map<String, String> entries = new HashMap<>();
        BsonDocument last = EntryIds.before(namespace);
        List<BsonDocument> page;
        do {
            page = find(new BsonDocument("$gt", last).append("$lt", EntryIds.after(namespace)));
            for (BsonDocument entry : page) {
                last = entry.getDocument(ID);
                entries.put(EntryIds.keyOf(last), valueOf(entry));
            }
        } while (page.size() == PAGE);
        return entries;
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        List<BsonDocument> found = find(EntryIds.of(namespace, key));
        return found.isEmpty() ? null : valueOf(found.get(0));
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        BsonDocument entry = new BsonDocument(ID, EntryIds.of(namespace, key));
        if (expected == null) {
            return write("insert", "documents", entry.append(VALUE, new BsonString(value)));
        }
        // Equality would follow the collection's collation, and a regular expression does not.
        entry.append(VALUE, new BsonRegularExpression("\\A" + Pattern.quote(expected) + "\\z"));
        BsonDocument change = new BsonDocument("$set", new BsonDocument(VALUE, new BsonString(value)));
        return write("update", "updates", new BsonDocument("q", entry).append("u", change));
    }

    @Override
    public Optional<Instant> time() {
        BsonDocument reply = run(new BsonDocument("hello", new BsonInt32(1)));
        return Optional.of(Instant.ofEpochMilli(reply.getDateTime("localTime").getValue()));
    }

    @Override
    public String description() {
        return "the MongoDB collection " + database + "." + collection + " (snowflake.mongodb.collection)";
    }

    @Override
    public String toString() {
        return description();
    }

    /** A value of another type than text reads as one that no format accepts. */
    private static String valueOf(BsonDocument entry) {
        return entry.get(VALUE) instanceof BsonString text ? text.getValue() : "not text";
    }

    private List<BsonDocument> find(BsonDocument id) {
        BsonDocument reply = run(new BsonDocument("find", new BsonString(collection))
                .append("filter", new BsonDocument(ID, id))
                .append("sort", new BsonDocument(ID, new BsonInt32(1)))
                .append("limit", new BsonInt32(PAGE))
                .append("batchSize", new BsonInt32(PAGE))
                .append("singleBatch", BsonBoolean.TRUE)
                .append("readConcern", ReadConcern.MAJORITY.asDocument()));
        return reply.getDocument("cursor").getArray("firstBatch").stream()
                .map(BsonValue::asDocument)
                .toList();
    }

    private boolean write(String verb, String field, BsonDocument statement) {
        BsonDocument reply = run(new BsonDocument(verb, new BsonString(collection))
                .append(field, new BsonArray(List.of(statement)))
                .append("writeConcern", WriteConcern.MAJORITY.withJournal(true).asDocument()));
        // The server calls a command a success even if its write failed, or reached no majority.
        if (reply.containsKey("writeConcernError")) {
            throw explain(failure(reply.getDocument("writeConcernError")));
        }
        for (BsonValue error : reply.getArray("writeErrors", new BsonArray())) {
            MongoException failure = failure(error.asDocument());
            if (ErrorCategory.fromErrorCode(failure.getCode()) != ErrorCategory.DUPLICATE_KEY) {
                throw explain(failure);
            }
        }
        return reply.getNumber("n").intValue() == 1;
    }

    private static MongoException failure(BsonDocument error) {
        return new MongoException(
                error.getNumber("code").intValue(), error.getString("errmsg").getValue());
    }

    private BsonDocument run(BsonDocument command) {
        try {
            return commands.run(command);
        } catch (MongoException e) {
            throw explain(e);
        }
    }

    private RuntimeException explain(MongoException failure) {
        return MongoFailures.explain(description(), database + "." + collection, failure);
    }

    /** All that the store needs from a driver. */
    interface Commands {

        long TIMEOUT_SECONDS = 3;

        /** Runs a command on the primary, outside any transaction and within the time-out, and returns the reply. */
        BsonDocument run(BsonDocument command);
    }
}
