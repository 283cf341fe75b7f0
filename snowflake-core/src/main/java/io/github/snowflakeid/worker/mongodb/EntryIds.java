package io.github.snowflakeid.worker.mongodb;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Stored format: an entry's {@code _id} is {@code {namespace, key}}, so a namespace is one range of the built-in index
 * under any collation. In both parts {@code A} is {@code ^a} and {@code ^} is {@code ^^}, so that no collation can take
 * {@code Orders} for {@code orders}.
 */
final class EntryIds {

    private static final Pattern ESCAPED = Pattern.compile("\\^(.)");

    private EntryIds() {}

    static BsonDocument of(String namespace, String key) {
        return id(namespace, caseless(key));
    }

    static BsonDocument before(String namespace) {
        return id(namespace, new BsonMinKey());
    }

    static BsonDocument after(String namespace) {
        return id(namespace, new BsonMaxKey());
    }

    static String keyOf(BsonDocument id) {
        return ESCAPED.matcher(id.getString("key").getValue())
                .replaceAll(escape -> Matcher.quoteReplacement(escape.group(1).toUpperCase(Locale.ROOT)));
    }

    private static BsonDocument id(String namespace, BsonValue key) {
        return new BsonDocument("namespace", caseless(namespace)).append("key", key);
    }

    private static BsonString caseless(String text) {
        return new BsonString(text.replaceAll("[A-Z^]", "^$0").toLowerCase(Locale.ROOT));
    }
}
