package com.example;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.MarkStoreContract;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A user's own store, and its test. */
class MapStoreTest extends MarkStoreContract {

    @Override
    protected MarkStore newStore() {
        return new MapStore();
    }

    static class MapStore implements MarkStore {
        private final Map<String, Map<String, String>> namespaces = new ConcurrentHashMap<>();

        @Override
        public Map<String, String> readAll(String namespace) {
            return Map.copyOf(entries(namespace));
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            return expected == null
                    ? entries(namespace).putIfAbsent(key, value) == null
                    : entries(namespace).replace(key, expected, value);
        }

        private Map<String, String> entries(String namespace) {
            return namespaces.computeIfAbsent(namespace, name -> new ConcurrentHashMap<>());
        }
    }
}
