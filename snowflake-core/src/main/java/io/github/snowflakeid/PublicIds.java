package io.github.snowflakeid;

import io.github.snowflakeid.internal.PublicIdCipher;
import java.util.List;

/**
 * Turns IDs into texts that show neither time nor volume, cannot be guessed, and name their kind, such as {@code ord_}
 * and 22 characters. Case matters, and the texts do not sort. This hides an ID; it does not authorise anyone.
 * Instances are safe for any number of threads.
 */
public interface PublicIds {

    /**
     * Creates an instance. To make a key, run {@code openssl rand -base64 32}.
     *
     * @param keys Base64, 16 or 32 random bytes each; the first encrypts, and each is tried in turn to decrypt
     * @return the instance
     * @throws IllegalArgumentException if there is no key, or one is malformed or plainly not random
     */
    static PublicIds of(List<String> keys) {
        return new PublicIdCipher(keys);
    }

    /**
     * Writes an ID as its public text. The same ID, prefix and first key always give the same text.
     *
     * @param prefix the kind of thing: 1 to 16 of {@code a-z} and {@code 0-9}
     * @param id the ID
     * @return the prefix, an underscore and 22 characters
     * @throws IllegalArgumentException if the prefix is malformed or the ID is negative
     */
    String encode(String prefix, long id);

    /**
     * Reads an ID from its public text.
     *
     * @param prefix the kind of thing that is expected
     * @param text what {@link #encode} wrote
     * @return the ID
     * @throws IllegalArgumentException if the text is malformed, forged or of another kind; the message does not say which
     */
    long decode(String prefix, CharSequence text);
}
