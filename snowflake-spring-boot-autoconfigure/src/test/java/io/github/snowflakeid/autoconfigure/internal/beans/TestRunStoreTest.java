package io.github.snowflakeid.autoconfigure.internal.beans;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import org.junit.jupiter.api.Test;

class TestRunStoreTest {

    /** A counter's late give-back would otherwise free numbers that its successor holds. */
    @Test
    void aWriteIsStillConditionalAfterAWipe() {
        MemoryStore database = new MemoryStore();
        MarkStore store = new TestRunStore(database);
        store.compareAndSet("counter", "all", null, "first");
        database.entries("counter").clear();
        assertThat(store.compareAndSet("counter", "all", "first", "second")).isTrue();

        assertThat(store.compareAndSet("counter", "all", "first", "late")).isFalse();

        assertThat(store.read("counter", "all")).isEqualTo("second");
        assertThat(database.readAll("counter")).isEmpty();
    }
}
