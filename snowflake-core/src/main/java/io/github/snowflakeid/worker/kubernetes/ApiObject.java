package io.github.snowflakeid.worker.kubernetes;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.representer.Representer;

/** An object of the API, or a part of one. It is read from JSON and written as YAML, which the API server accepts. */
record ApiObject(Map<?, ?> fields) {

    static final ApiObject EMPTY = new ApiObject(Map.of());

    private static final Pattern BEYOND_ASCII = Pattern.compile("[\\x7f-\\x{10ffff}]");

    /** A text that is not an object, such as a proxy's error page, gives an empty document. */
    static ApiObject parse(String json) {
        // JSON allows characters in a string that YAML accepts only as escapes.
        String escaped = BEYOND_ASCII
                .matcher(json)
                .replaceAll(found -> "\\\\U%08x".formatted(found.group().codePointAt(0)));
        try {
            return of(yaml().load(escaped));
        } catch (YAMLException notJson) {
            return EMPTY;
        }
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

    String toYaml() {
        return yaml().dump(fields);
    }

    private static ApiObject of(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? new ApiObject(map) : EMPTY;
    }

    /** An instance serves one thread. Every text is quoted, so that none can turn into a number. */
    private static Yaml yaml() {
        DumperOptions options = new DumperOptions();
        options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setSplitLines(false);
        return new Yaml(new SafeConstructor(new LoaderOptions()), new Representer(options), options);
    }
}
