package io.github.snowflakeid.worker.kubernetes;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object of the API, or a part of one.  */
record ApiObject(Map<?, ?> fields) {

    static final ApiObject EMPTY = new ApiObject(Map.of());

    /** A text that is not an object, such as a proxy's error page, gives an empty document. */
    static ApiObject parse(String json) {
        return of(Json.read(json));
    }

    ApiObject child(String name) {
        return of(fields.get(name));
    }

    List<ApiObject> children(String name) {
        return fields.get(name) instanceof List<?> list
                ? list.stream().map(ApiObject::of).toList()
                : List.of();
    }

    /** Empty if there is no such text. */
    String text(String name) {
        return fields.get(name) instanceof String text ? text : "";
    }

    ApiObject with(Map<String, ?> changes) {
        Map<Object, Object> copy = new LinkedHashMap<>(fields);
        copy.putAll(changes);
        return new ApiObject(copy);
    }

    String toJson() {
        return Json.write(fields);
    }

    private static ApiObject of(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? new ApiObject(map) : EMPTY;
    }
}
