package io.github.snowflakeid.worker.kubernetes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The API's JSON as maps, lists, texts and literals. The core has no JSON library, and a YAML parser allocates fifty
 * times the size of what it reads, which for a whole pool is too much.
 */
final class Json {
    private static final int MAX_DEPTH = 64;

    /** Half of each Lease's text, and of no use to us. */
    private static final String SKIPPED = "managedFields";

    /** A number, {@code true}, {@code false} or {@code null}, which is only ever written back. */
    private record Literal(String text) {}

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Null if the text is not JSON. */
    static @Nullable Object read(String text) {
        try {
            return new Json(text).value(0);
        } catch (IllegalArgumentException | IndexOutOfBoundsException notJson) {
            return null;
        }
    }

    static String write(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(field -> write(field.getKey()) + ":" + write(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Literal literal) {
            return literal.text();
        }
        return value.toString()
                .chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? "\\u" + HexFormat.of().toHexDigits((char) c)
                        : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private Object value(int depth) {
        require(depth < MAX_DEPTH);
        if (takes('{')) {
            Map<String, Object> fields = new HashMap<>();
            for (boolean first = true; !takes('}'); first = false) {
                require((first || takes(',')) && takes('"'));
                String name = string();
                require(takes(':'));
                if (name.equals(SKIPPED) && takes('[')) {
                    skipList();
                } else {
                    fields.put(name, value(depth + 1));
                }
            }
            return fields;
        }
        if (takes('[')) {
            List<Object> items = new ArrayList<>();
            while (!takes(']')) {
                require(items.isEmpty() || takes(','));
                items.add(value(depth + 1));
            }
            return items;
        }
        if (takes('"')) {
            return string();
        }
        int start = at;
        while (Character.isLetterOrDigit(text.charAt(at)) || "+-.".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        require(at > start);
        return new Literal(text.substring(start, at));
    }

    /** Reads on from an opening quote. */
    private String string() {
        int start = at;
        String raw = text.substring(start, skipString() - 1);
        if (raw.indexOf('\\') < 0) {
            return raw;
        }
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < raw.length(); i++) {
            char c = raw.charAt(i);
            if (c != '\\') {
                plain.append(c);
            } else if (raw.charAt(++i) == 'u') {
                plain.append((char) HexFormat.fromHexDigits(raw, i + 1, i + 5));
                i += 4;
            } else {
                plain.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(raw.charAt(i))));
            }
        }
        return plain.toString();
    }

    private int skipString() {
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return ++at;
    }

    private void skipList() {
        for (int open = 1; open > 0; ) {
            char c = text.charAt(at++);
            if (c == '"') {
                skipString();
            }
            open += c == '[' ? 1 : c == ']' ? -1 : 0;
        }
    }

    private boolean takes(char wanted) {
        while (text.charAt(at) <= ' ') {
            at++;
        }
        boolean found = text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
