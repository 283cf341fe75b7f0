package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Hashes;
import io.github.snowflakeid.internal.Messages;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A scope as the caller gave it, and as the table holds it. */
record Scope(@Nullable String key, String stored) {

    static final Scope NONE = new Scope(null, "-");

    private static final int LONGEST = 200;
    private static final Pattern ODD = Pattern.compile("[^A-Za-z0-9_-]");

    /** Stored format. The start of the scope is there for operators, and its hash keeps any collation from merging two. */
    static Scope of(String key) {
        if (key.length() > LONGEST) {
            throw new IllegalArgumentException(Messages.of(
                    "The scope " + Messages.quote(key) + " is too long.", "Use up to " + LONGEST + " characters."));
        }
        // An encoder would replace a lone surrogate, and so merge scopes too.
        ByteBuffer units = ByteBuffer.allocate(2 * key.length());
        units.asCharBuffer().put(key);
        return new Scope(
                key,
                ODD.matcher(key.substring(0, Math.min(32, key.length()))).replaceAll("_") + "."
                        + HexFormat.of().formatHex(Hashes.sha256(units.array()), 0, 16));
    }
}
