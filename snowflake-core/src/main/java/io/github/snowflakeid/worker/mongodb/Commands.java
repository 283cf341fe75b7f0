package io.github.snowflakeid.worker.mongodb;

import org.bson.BsonDocument;

/** All that the store needs from a driver. */
interface Commands {

    long TIMEOUT_SECONDS = 3;

    /** Runs a command on the primary, outside any transaction and within the time-out, and returns the reply. */
    BsonDocument run(BsonDocument command);
}
