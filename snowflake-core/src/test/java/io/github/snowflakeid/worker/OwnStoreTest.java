package io.github.snowflakeid.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.MapStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OwnStoreTest extends MarkStoreContract {

    @Override
    protected MarkStore newStore() {
        return new MapStore();
    }

    /** A store in memory can afford more of them. */
    @Override
    int restartsOfAHostAhead() {
        return 120;
    }

    @Test
    void theBackgroundThreadSurvivesInterruptsAndCheckedExceptions() {
        AtomicInteger reads = new AtomicInteger();
        SnowflakeGenerator generator =
                open(pool(1).reserveAhead(Duration.ofMillis(200)).strategy(new MarkStore() {
                    @Override
                    public Map<String, String> readAll(String name) {
                        if (reads.incrementAndGet() == 3
                                || Thread.currentThread().isInterrupted()) {
                            Thread.currentThread().interrupt();
                            throwUndeclared(new IOException("as Kotlin can"));
                        }
                        return store.readAll(name);
                    }

                    @Override
                    public boolean compareAndSet(String name, String key, String expected, String value) {
                        return store.compareAndSet(name, key, expected, value);
                    }
                }));

        await().until(() -> reads.get() > 6);
        assertThat(generator.status().storeFailures()).isEqualTo(1);
        assertThat(generator.nextId()).isPositive();
    }

    @Test
    void aStoreThatTakesNoWritesIsReportedWithoutItsSecrets() {
        AtomicBoolean readOnly = new AtomicBoolean();
        SnowflakeGenerator generator =
                open(pool(1).reserveAhead(Duration.ofSeconds(1)).strategy(new MapStore() {
                    @Override
                    public boolean compareAndSet(String name, String key, String expected, String value) {
                        return !readOnly.get() && super.compareAndSet(name, key, expected, value);
                    }

                    @Override
                    public String toString() {
                        return "Store[password=s3cret]";
                    }
                }));
        readOnly.set(true);

        await().until(() -> generator.status().storeFailure().isPresent());
        assertThat(generator.status().storeFailure().orElseThrow())
                .contains(getClass().getName(), "does not write")
                .doesNotContain("s3cret");
        readOnly.set(false);
        await().until(() -> generator.status().storeFailure().isEmpty());
    }

    @Test
    void aFirstClaimIsNoRecoveryEvenAfterALostAnswer() {
        MapStore entries = new MapStore();
        MarkStore.Lease lease = mock();
        when(lease.renewalInterval()).thenReturn(Duration.ofSeconds(3));
        when(lease.acquire(any(), any(), any(), any())).then(call -> {
            entries.compareAndSet(namespace, call.getArgument(1), call.getArgument(2), call.getArgument(3));
            if (call.getArgument(2) == null) {
                throw new IllegalStateException("no answer");
            }
            return true;
        });
        MarkStore leasing = mock(MarkStore.class, delegatesTo(entries));
        doReturn(Optional.of(lease)).when(leasing).newLease(any());

        try (Logs logs = new Logs()) {
            open(pool(1).strategy(leasing)).close();
            assertThat(logs.infos()).noneMatch(line -> line.contains("Recovered"));
        }
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void throwUndeclared(Throwable checked) throws E {
        throw (E) checked;
    }

    @Test
    void moreCleanRestartsThanWorkerIdsReuseThem() {
        for (int restart = 0; restart < 257; restart++) {
            try (SnowflakeGenerator generator = pool(256).build()) {
                assertThat(generator.nextId()).isPositive();
            }
        }
        assertThat(store.readAll(namespace).values()).noneMatch(value -> value.endsWith("held"));
    }
}
