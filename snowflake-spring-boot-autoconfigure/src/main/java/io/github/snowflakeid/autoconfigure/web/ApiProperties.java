package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.autoconfigure.internal.settings.KeyTraits;
import io.github.snowflakeid.autoconfigure.internal.settings.OwnProperties;
import io.github.snowflakeid.autoconfigure.internal.settings.SharedPrefix;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/** How IDs appear in an API. */
@ConfigurationProperties("snowflake")
@SharedPrefix
@Lazy
record ApiProperties(@DefaultValue Json json, @DefaultValue PublicId publicId) implements OwnProperties {

    /**
     * IDs in JSON.
     *
     * @param stringIds Whether to write IDs as strings, because JavaScript rounds large numbers.
     * @param idNames Names of the long properties that are IDs. An asterisk stands for any text, and case matters.
     * @param unsafeNumbers What to do with any other long beyond 2^53 in an HTTP reply. With auto it becomes a string, or the reply fails if public IDs have keys.
     */
    record Json(
            @DefaultValue("false") Boolean stringIds,
            @DefaultValue({"id", "*Id", "ids", "*Ids"}) List<String> idNames,
            @DefaultValue("auto") UnsafeNumbers.Mode unsafeNumbers) {}

    /**
     * Public IDs.
     *
     * @param keys Secret keys in Base64, of 16 or 32 bytes each. The first encrypts, and each is tried to decrypt.
     */
    record PublicId(
            @KeyTraits(secret = true, commonWord = true) @DefaultValue
            List<String> keys) {

        /** A record's own text would show the keys. */
        @Override
        public String toString() {
            return "PublicId[" + keys.size() + " keys]";
        }
    }
}
