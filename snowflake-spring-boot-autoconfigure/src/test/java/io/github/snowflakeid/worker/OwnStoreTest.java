package io.github.snowflakeid.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.MapStore;
import org.junit.jupiter.api.Test;

class OwnStoreTest extends MarkStoreContract {

    @Override
    protected MarkStore newStore() {
        return new MapStore();
    }

    @Test
    void moreCleanRestartsThanWorkerIdsReuseThem() {
        for (int restart = 0; restart < 1_025; restart++) {
            try (SnowflakeGenerator generator = pool(1_024).build()) {
                assertThat(generator.nextId()).isPositive();
            }
        }
        assertThat(store.readAll(namespace).values()).noneMatch(value -> value.endsWith("held"));
    }
}
