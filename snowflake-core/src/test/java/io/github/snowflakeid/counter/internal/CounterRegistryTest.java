package io.github.snowflakeid.counter.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.internal.Log;
import io.github.snowflakeid.internal.numbering.TextFormats;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.MapStore;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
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
        CounterRegistry registry = new CounterRegistry(Platform.JVM, new TextFormats());
        try {
            Counter impatient = registry.add(settings, store, () -> store, 10_000);
            Counter patient = registry.add(settings, store, () -> store, 10_000);
            assertThatThrownBy(() -> registry.awaitStart(impatient, 1, true)).isInstanceOf(IdGenerationException.class);

            down.set(false);
            registry.awaitStart(patient, 10_000, true);

            assertThat(new long[] {patient.next(), patient.next(), patient.next()})
                    .containsExactly(1, 2, 3);
        } finally {
            registry.close();
        }
    }

    @Test
    void aCounterThatNobodyHoldsIsForgottenAndGoesOnWithoutAGap() {
        AtomicLong skipped = new AtomicLong();
        CounterRegistry registry = new CounterRegistry(
                new Platform() {
                    @Override
                    public long uptimeMillis() {
                        return JVM.uptimeMillis() + skipped.get();
                    }

                    @Override
                    public void park(long nanos) {
                        JVM.park(nanos);
                    }

                    @Override
                    public int random(int bound) {
                        return JVM.random(bound);
                    }

                    /** The thread rests only briefly, so that it soon sees the time that was skipped. */
                    @Override
                    public Runnable start(String name, Job job) {
                        return JVM.start(name, () -> Math.min(job.runDue(), 20));
                    }
                },
                new TextFormats());
        MarkStore store = new MapStore();
        Function<String, IdCounter> build = name -> registry.awaitStart(
                registry.add(
                        new CounterSettings(
                                "default",
                                name,
                                1,
                                Reset.NEVER,
                                ZoneOffset.UTC,
                                "{number}",
                                10,
                                10,
                                false,
                                InstantSource.system(),
                                Log.DEFAULT),
                        store,
                        () -> store,
                        10_000),
                10_000,
                true);
        try {
            IdCounter held = build.apply("held");
            assertThat(build.apply("dropped").next()).isEqualTo(1);

            await().atMost(Duration.ofSeconds(30)).until(() -> {
                System.gc();
                skipped.addAndGet(600_000);
                return !registry.status().containsKey("dropped");
            });

            assertThat(registry.status()).containsOnlyKeys("held");
            assertThat(build.apply("dropped").next()).isEqualTo(2);
            assertThat(held.next()).isEqualTo(1);
        } finally {
            registry.close();
        }
    }
}
