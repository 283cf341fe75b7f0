package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A store that ends with its application context. */
public final class MemoryStore implements MarkStore {

    private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

    @Override
    public Map<String, String> readAll(String namespace) {
        return Map.copyOf(entries(namespace));
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        Map<String, String> entries = entries(namespace);
        return expected == null ? entries.putIfAbsent(key, value) == null : entries.replace(key, expected, value);
    }

    /** The live entries of a namespace. */
    Map<String, String> entries(String namespace) {
        return namespaces.computeIfAbsent(namespace, name -> new ConcurrentHashMap<>());
    }

    @Override
    public String description() {
        return "this application's memory";
    }
}
