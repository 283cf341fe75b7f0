package io.github.snowflakeid.json.internal.web;

import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The IDs that a controller method with {@code @JsonStringId} returns. */
final class StringIds {
    private StringIds() {}

    /** Many IDs become an array, because Jackson would hold a list to the element type that the method declares. */
    static @Nullable Object of(@Nullable Object body) {
        if (body instanceof Long id) {
            return id.toString();
        }
        if (body instanceof long[] ids) {
            return Arrays.stream(ids).mapToObj(Long::toString).toArray(String[]::new);
        }
        if (body instanceof Long[] ids) {
            return of(Arrays.asList(ids));
        }
        if (body instanceof Collection<?> ids && ids.stream().allMatch(id -> id == null || id instanceof Long)) {
            return ids.stream().map(StringIds::of).toArray(String[]::new);
        }
        if (body instanceof Optional<?> optional && optional.isPresent()) {
            Object converted = of(optional.get());
            return optional.get().equals(converted) ? body : converted;
        }
        return body;
    }
}
