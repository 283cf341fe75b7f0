package io.github.snowflakeid.internal.issue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.ClockMovedBackwardsException;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.Internals;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.local.MemoryWindows;
import io.github.snowflakeid.internal.run.Platform;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.ScriptedClock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads on a scripted clock whose tick is used up. A long tick gives the line long limits. */
class LineTest {

    private static final long MINUTE = 60_000;

    private final ScriptedClock time = new ScriptedClock();
    private final Set<Thread> readers = ConcurrentHashMap.newKeySet();
    private final Set<Thread> polling = ConcurrentHashMap.newKeySet();
    private final CountDownLatch thaw = new CountDownLatch(1);
    private volatile Thread frozen;
    private SnowflakeGenerator generator;

    @AfterEach
    void stop() {
        thaw.countDown();
        generator.close();
    }

    @Test
    void callsAreServedInTheOrderInWhichTheyCame() {
        saturate(IdLayout.builder(), MINUTE);
        List<Call<Long>> calls = queue(30);

        time.move(MINUTE);

        assertThat(calls.stream().map(Call::result)).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void onlyTheFirstInLineWatchesTheClock() {
        saturate(IdLayout.builder(), MINUTE);
        List<Call<Long>> calls = queue(10);
        readers.clear();

        for (int reading = 0; reading < 5; reading++) {
            Thread first = calls.get(0).thread();
            until(() -> readers.remove(first));
        }

        assertThat(readers).isSubsetOf(calls.get(0).thread());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServedThreadGoesToTheBackAfterItsShare(boolean sequenceInTheMiddle) {
        saturate((sequenceInTheMiddle ? IdLayout.SONYFLAKE.toBuilder().workerBits(10) : IdLayout.builder()), MINUTE);
        AtomicInteger served = new AtomicInteger();
        Call<Long> greedy = queue(() -> {
            while (served.get() < 1_000) {
                generator.nextId();
                served.incrementAndGet();
            }
            return generator.nextId();
        });
        Call<Long> next = queue(generator::nextId);
        frozen = next.thread();

        time.move(MINUTE);
        until(() -> served.get() == 1_000 || (served.get() > 0 && isQueued(greedy.thread())));

        // 200 ms of this layout are 13 IDs, and a share is a power of two.
        assertThat(served).hasValue(8);
        thaw.countDown();
        assertThat(next.result()).isLessThan(greedy.result());
    }

    @Test
    void aBatchGoesToTheBackAfterEachShare() {
        saturate(IdLayout.builder(), MINUTE);
        Call<Long> first = queue(generator::nextId);
        Call<long[]> batch = queue(() -> generator.nextIds(600));
        Call<Long> single = queue(generator::nextId);

        time.move(MINUTE);

        assertThat(batch.result()).isSorted().doesNotHaveDuplicates().doesNotContain(first.result(), single.result());
        assertThat(single.result()).isBetween(batch.result()[0], batch.result()[8]);
        assertThat(generator.status().issued()).isEqualTo(4_096 + 602);
    }

    @Test
    void smallBatchesUseUpAShareBeforeTheyQueueAgain() {
        saturate(IdLayout.builder(), MINUTE);
        AtomicInteger served = new AtomicInteger();
        Call<long[]> greedy = queue(() -> {
            while (served.get() < 100) {
                served.addAndGet(generator.nextIds(1).length);
            }
            return generator.nextIds(1);
        });
        frozen = queue(generator::nextId).thread();

        time.move(MINUTE);
        until(() -> served.get() > 0 && isQueued(greedy.thread()));

        assertThat(served).hasValue(8);
    }

    @Test
    void aFirstThreadThatCannotRunIsPassedOver() {
        saturate(IdLayout.builder(), 1);
        Call<Long> stuck = queue(generator::nextId);
        frozen = stuck.thread();
        until(() -> LockSupport.getBlocker(stuck.thread()) != null);

        time.move(1);
        // Each of these calls would wait a second if the line still counted.
        long overtaking = start(() -> {
                    for (int tick = 0; tick < 100; tick++) {
                        generator.nextIds(4_096);
                        time.move(1);
                    }
                    return generator.nextId();
                })
                .result();

        thaw.countDown();
        assertThat(stuck.result()).isGreaterThan(overtaking);
    }

    @Test
    void aWaitForTheClockIsNotMadeInLine() {
        saturate(IdLayout.builder(), MINUTE);
        List<Call<Long>> calls = queue(5);

        time.move(-15_000);

        until(() -> polling.size() == 5);
        time.move(15_000 + MINUTE);
        assertThat(calls.stream().map(Call::result)).doesNotHaveDuplicates();
    }

    @Test
    void aRefusalReachesEveryoneInLine() {
        saturate(IdLayout.builder(), MINUTE);
        List<Call<Long>> calls = queue(5);

        time.move(-10 * MINUTE);

        calls.forEach(
                call -> assertThatThrownBy(call::result).hasRootCauseInstanceOf(ClockMovedBackwardsException.class));
        time.move(11 * MINUTE);
        assertThat(generator.nextIds(600)).hasSize(600);
    }

    @Test
    void closingEndsEveryWait() {
        saturate(IdLayout.builder(), MINUTE);
        List<Call<Long>> calls = queue(5);

        generator.close();

        calls.forEach(call -> assertThatThrownBy(call::result).rootCause().hasMessageContaining("closed"));
    }

    @Test
    void aThreadThatIsInterruptedInLineIsServedAndKeepsItsFlag() {
        saturate(IdLayout.builder(), MINUTE);
        queue(generator::nextId);
        Call<Boolean> call = queue(() -> generator.nextId() > 0 && Thread.interrupted());

        call.thread().interrupt();
        until(() -> !call.thread().isInterrupted() && isQueued(call.thread()));
        time.move(MINUTE);

        assertThat(call.result()).isTrue();
    }

    private record Call<T>(Thread thread, FutureTask<T> task) {
        T result() {
            return Machine.unchecked(() -> task.get(20, TimeUnit.SECONDS));
        }
    }

    private List<Call<Long>> queue(int calls) {
        return Stream.generate(() -> queue(generator::nextId)).limit(calls).toList();
    }

    /** Returns once the call waits. */
    private <T> Call<T> queue(Callable<T> body) {
        Call<T> call = start(body);
        until(() -> polling.contains(call.thread()) || isQueued(call.thread()));
        return call;
    }

    private static <T> Call<T> start(Callable<T> body) {
        FutureTask<T> task = new FutureTask<>(body);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return new Call<>(thread, task);
    }

    private static boolean isQueued(Thread thread) {
        return LockSupport.getBlocker(thread) instanceof Line;
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(20))
                .pollInterval(Duration.ofMillis(1))
                .until(condition);
    }

    private void saturate(IdLayout.Builder layout, long tickMillis) {
        InstantSource clock = () -> {
            readers.add(Thread.currentThread());
            if (Thread.currentThread().equals(frozen)) {
                Machine.unchecked(() -> thaw.await(60, TimeUnit.SECONDS));
            }
            return Instant.ofEpochMilli(time.millis());
        };
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                .layout(layout.epoch(Instant.parse("2025-01-01T00:00:00Z"))
                        .sequenceBits(12)
                        .tick(Duration.ofMillis(tickMillis))
                        .build())
                .clock(clock)
                .maxBorrow(Duration.ZERO)
                .maxWait(Duration.ofMinutes(2))
                .randomSequenceStart(false);
        generator = Internals.generator(
                builder, new Watched(), (settings, cursor) -> MemoryWindows.unshared(settings, 1, cursor));
        for (int i = 0; i < 4_096; i++) {
            generator.nextId();
        }
    }

    /** Parks for real, but its uptime stands still, so that a slow machine cannot end a wait. */
    private final class Watched implements Platform {

        @Override
        public long uptimeMillis() {
            return 0;
        }

        @Override
        public void park(long nanos) {
            polling.add(Thread.currentThread());
            Platform.JVM.park(nanos);
        }

        @Override
        public void sleep(long millis) {}

        @Override
        public int random(int bound) {
            return 0;
        }
    }
}
