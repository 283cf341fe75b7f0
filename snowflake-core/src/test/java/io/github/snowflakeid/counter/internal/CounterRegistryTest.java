package io.github.snowflakeid.counter.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.MapStore;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class CounterRegistryTest {

    @Test
    void aBuildThatGivesUpLeavesTheCounterToOneThatStillWaits() {
        CounterSettings settings = new CounterSettings(
                "default",
                "a",
                1,
                Reset.NEVER,
                ZoneOffset.UTC,
                "{number}",
                1,
                1,
                false,
                InstantSource.system(),
                Log.DEFAULT);
        AtomicBoolean down = new AtomicBoolean(true);
        MarkStore store = new MapStore() {
            @Override
            public boolean compareAndSet(String namespace, String key, String expected, String value) {
                if (down.get()) {
                    throw new IllegalStateException("cut off");
                }
                return super.compareAndSet(namespace, key, expected, value);
            }
        };
        CounterRegistry registry = new CounterRegistry(Platform.JVM);
        try {
            Counter impatient = registry.add(settings, store, () -> store, 10_000);
            Counter patient = registry.add(settings, store, () -> store, 10_000);
            assertThatThrownBy(() -> registry.awaitStart(impatient, 1)).isInstanceOf(IdGenerationException.class);

            down.set(false);
            registry.awaitStart(patient, 10_000);

            assertThat(new long[] {patient.next(), patient.next(), patient.next()})
                    .containsExactly(1, 2, 3);
        } finally {
            registry.close();
        }
    }
}
