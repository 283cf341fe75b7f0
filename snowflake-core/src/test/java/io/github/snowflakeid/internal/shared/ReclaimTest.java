package io.github.snowflakeid.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.internal.Chance;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.ScriptedClock;
import io.github.snowflakeid.testing.Severable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The rules for a store that forgets, and for a write that was never acknowledged, one at a time. */
class ReclaimTest {

    private static final String MARK = "marks/0";

    private final ScriptedClock clock = new ScriptedClock();
    private final Map<String, String> entries = new ConcurrentHashMap<>();
    private final List<SnowflakeGenerator> opened = new CopyOnWriteArrayList<>();
    private final List<long[]> issued = new CopyOnWriteArrayList<>();
    private volatile boolean acknowledging = true;

    /** A client that sends a write twice loses to its own first attempt. */
    private final AtomicBoolean denyNextMark = new AtomicBoolean();

    /** Its lease holds nothing, and only makes the checks frequent. */
    private class Store implements MarkStore, MarkStore.Lease {
        @Override
        public Map<String, String> readAll(String namespace) {
            synchronized (entries) {
                return Map.copyOf(entries);
            }
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            boolean written;
            synchronized (entries) {
                written = expected == null
                        ? entries.putIfAbsent(key, value) == null
                        : entries.replace(key, expected, value);
            }
            if (written && !acknowledging) {
                throw new IllegalStateException("the standby did not answer");
            }
            return written && !(key.equals(MARK) && denyNextMark.getAndSet(false));
        }

        @Override
        public Optional<Lease> newLease(String namespace) {
            return Optional.of(this);
        }

        @Override
        public Duration renewalInterval() {
            return Duration.ofMillis(30);
        }

        @Override
        public boolean acquire(String leasedKey, String key, String expected, String value) {
            return compareAndSet("", key, expected, value);
        }

        @Override
        public void renew(String leasedKey, String key, String expected) {}

        @Override
        public void revoke() {}
    }

    @AfterEach
    void closeAll() {
        opened.forEach(SnowflakeGenerator::close);
    }

    @Test
    void aWipeIsMendedWithOneWarningAndTheHolderClosesTheGrace() {
        SnowflakeGenerator holder = open(builder());
        Mark before = stored();
        try (Logs logs = new Logs()) {
            restore(Map.of());
            await().until(() ->
                    entries.containsKey("layout") && entries.get("grace").endsWith("closed"));
            assertThat(logs.warnings()).singleElement().asString().contains("missing", "snowflake.reclaim.grace");
        }
        assertThat(stored().until()).isEqualTo(before.until());
        assertThat(stored().token()).isNotEqualTo(before.token());
        assertThat(holder.workers().get(0).holder()).contains("pid=");
        assertThat(holder.status().storeLosses()).isEqualTo(1);
    }

    @Test
    void aReleasedPredecessorsMarkComesBackAndMovesNothing() {
        SnowflakeGenerator predecessor = open(builder().reserveAhead(Duration.ofHours(1)));
        Map<String, String> backup = Map.copyOf(entries);
        predecessor.close();
        SnowflakeGenerator holder = open(builder());
        Mark old = Mark.parse(backup.get(MARK));

        restore(backup);
        await().until(() -> !stored().token().equals(old.token()));
        assertThat(stored().until()).isEqualTo(old.until());
        assertThat(holder.status().lead()).isZero();
    }

    @Test
    void aSecondRestoreFindsTheHoldersOwnEarlierToken() {
        SnowflakeGenerator holder = open(builder());
        Map<String, String> backup = Map.copyOf(entries);
        restore(Map.of());
        await().until(() -> entries.containsKey("layout"));

        restore(backup);
        await().until(() ->
                holder.status().storeLosses() == 2 && !backup.get(MARK).equals(entries.get(MARK)));
        assertThat(holder.status().refusal()).isEmpty();
    }

    @Test
    void anotherReleasedMarkMovesTheWindowAndTheReleaseFloorAboveIt() {
        SnowflakeGenerator holder = open(builder());
        long other = clock.millis() + 5_000;
        restore(Map.of(MARK, new Mark(other, Chance.token(), true).text()));
        await().until(() -> !stored().released());

        assertThat(holder.status().lead()).isEqualTo(Duration.ofMillis(5_001));
        holder.close();
        assertThat(stored().until()).isEqualTo(other);
    }

    @Test
    void anotherLiveMarkStopsTheHolder() {
        SnowflakeGenerator holder =
                open(builder().reclaimGrace(Duration.ofHours(1)).maxWait(Duration.ZERO));
        String other = Mark.held(clock.millis() + 20_000).text();
        restore(Map.of(MARK, other));

        await().until(() -> holder.status()
                .refusal()
                .filter(why -> why.contains("reclaim.grace"))
                .isPresent());
        assertThatThrownBy(holder::nextId).hasMessageContaining("snowflake.reclaim.grace");
        assertThat(entries).containsEntry(MARK, other);
    }

    @Test
    void aHolderThatWasReplacedUnawaresDoesNotGrowIntoItsSuccessorsWindow() {
        Severable toStale = new Severable();
        Severable toSuccessor = new Severable();
        SnowflakeGenerator stale =
                open(builder().strategy(toStale.to(new Store())).reclaimGrace(Duration.ofSeconds(20)));
        toStale.cut();
        await().until(() -> stale.status().storeFailure().isPresent());
        clock.move(31_000);
        SnowflakeGenerator successor = open(builder().strategy(toSuccessor.to(new Store())));
        long promised = stored().until();
        toSuccessor.cut();
        await().until(() -> successor.status().storeFailure().isPresent());

        restore(Map.of());
        toStale.mend();
        await().until(() -> entries.containsKey("layout"));
        assertThat(stale.status().refusal()).isPresent();
        toSuccessor.mend();
        await().until(() -> stored().until() == promised);
        assertThat(successor.status().refusal()).isEmpty();
    }

    @Test
    void aWaitingRivalOpensTheGraceItself() {
        entries.put(MARK, Mark.held(clock.millis() + 30_000).text());
        try (Logs logs = new Logs()) {
            CompletableFuture<SnowflakeGenerator> rival = CompletableFuture.supplyAsync(() -> open(builder()));
            await().until(() -> logs.infos().toString().contains("pool is full"));
            restore(Map.of());

            await().until(rival::isDone);
            assertThat(rival.join().status().storeLosses()).isEqualTo(1);
            assertThat(entries.get("grace")).endsWith("closed");
        }
    }

    @Test
    void aFirstStartOpensNoGraceAndIsNotAhead() {
        assertThat(open(builder().reclaimGrace(Duration.ofHours(1))).status().lead())
                .isZero();
        assertThat(entries).doesNotContainKey("grace");
    }

    @Test
    void onAForgetfulStoreAFirstStartWaitsOutAGraceLongerThanItsTimeOut() {
        long start = System.nanoTime();
        SnowflakeGenerator first = open(builder()
                .reclaimGrace(Duration.ofSeconds(2))
                .acquireTimeout(Duration.ofMillis(1_500))
                .strategy(new Store() {
                    @Override
                    public boolean isForgetful() {
                        return true;
                    }
                }));

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1_999));
        assertThat(first.status().storeLosses()).isZero();
    }

    @Test
    void aMarkThatWasOnlyReadBackGivesNoWindow() {
        SnowflakeGenerator holder = open(builder().maxWorkerId(7));
        acknowledging = false;
        clock.move(31_000);
        await().until(() -> holder.status().storeFailures() >= 3);
        assertThat(holder.status().refusal()).isPresent();
        assertThatThrownBy(builder().maxWorkerId(7).acquireTimeout(Duration.ofMillis(1_200))::build)
                .hasMessageContaining("standby");

        acknowledging = true;
        await().until(() -> holder.status().refusal().isEmpty());
        assertThat(entries.keySet()).filteredOn(key -> key.startsWith("marks/")).hasSize(2);
    }

    @Test
    void aClaimThatLandedButWasAnsweredWithFalseBurnsNoWorkerId() {
        denyNextMark.set(true);
        SnowflakeGenerator holder = open(builder().acquireTimeout(Duration.ofSeconds(3)));

        assertThat(denyNextMark).isFalse();
        assertThat(holder.status().refusal()).isEmpty();
        assertThat(holder.status().lead()).isZero();
    }

    @Test
    void anExtensionThatLandedButWasAnsweredWithFalseKeepsTheWorkerId() {
        SnowflakeGenerator holder = open(builder());
        Mark before = stored();
        denyNextMark.set(true);
        clock.move(31_000);

        await().until(() -> holder.status().refusal().isEmpty());
        assertThat(denyNextMark).isFalse();
        assertThat(stored().token()).isEqualTo(before.token());
    }

    @Test
    void aHolderThatStopsBeforeItsNextCheckRecordsWhatItUsedOverAnOlderMark() {
        SnowflakeGenerator holder =
                open(builder().reserveAhead(Duration.ofHours(1)).strategy(new Store() {
                    @Override
                    public Duration renewalInterval() {
                        return Duration.ofDays(1);
                    }
                }));
        long last = holder.nextIds(10_000)[9_999];
        restore(Map.of(MARK, new Mark(clock.millis() - 60_000, Chance.token(), true).text()));
        holder.close();

        assertThat(open(builder()).nextId()).isGreaterThan(last);
    }

    @Test
    void aSecondLossDuringAGraceIsNotClosedByThoseWhoTimedTheFirst() {
        SnowflakeGenerator holder = open(builder().reclaimGrace(Duration.ofHours(1)));
        restore(Map.of());
        await().until(() -> entries.containsKey("layout"));
        String first = entries.get("grace");

        entries.remove(MARK);
        await().until(() -> entries.containsKey(MARK));
        assertThat(holder.status().storeLosses()).isEqualTo(2);
        assertThat(entries.get("grace")).endsWith("open").isNotEqualTo(first);
    }

    @Test
    void aWaitingRivalThatSeesASecondLossBeginsTheGraceAgain() {
        String first = "snowflake-grace/1 token=" + Chance.token() + " open";
        restore(Map.of(MARK, Mark.held(clock.millis() + 30_000).text(), "grace", first));
        CompletableFuture<SnowflakeGenerator> rival =
                CompletableFuture.supplyAsync(() -> open(builder().reclaimGrace(Duration.ofSeconds(2))));
        await().until(() -> entries.containsKey("layout"));
        entries.remove(MARK);

        await().until(rival::isDone);
        assertThat(rival.join().status().storeLosses()).isEqualTo(1);
        assertThat(entries.get("grace")).endsWith("closed").isNotEqualTo(first.replace("open", "closed"));
    }

    @Test
    void aReclaimKeepsAHigherMarkUnderAnEarlierTokenOfItsOwn() {
        open(builder());
        Mark first = stored();
        restore(Map.of());
        await().until(() -> entries.containsKey("layout"));
        Mark higher = new Mark(first.until() + 60_000, first.token(), false);

        restore(Map.of(MARK, higher.text()));

        await().until(() -> !stored().token().equals(first.token()));
        assertThat(stored().until()).isEqualTo(higher.until());
    }

    @Test
    void aClaimThatReadBeforeALossAndWroteInsideItsGraceIssuesNothingUnderIt() {
        List<SnowflakeGenerator> rivals = new CopyOnWriteArrayList<>();
        Store slow = new Store() {
            @Override
            public boolean acquire(String leasedKey, String key, String expected, String value) {
                if (!rivals.isEmpty()) {
                    return super.acquire(leasedKey, key, expected, value);
                }
                rivals.add(open(builder()));
                issued.add(rivals.get(0).nextIds(100_000));
                // The rival has opened its grace, and is about to write its mark back.
                synchronized (entries) {
                    restore(Map.of("grace", "snowflake-grace/1 token=" + Chance.token() + " open"));
                    return super.acquire(leasedKey, key, expected, value);
                }
            }
        };

        issued.add(open(builder()
                        .strategy(slow)
                        .reserveAhead(Duration.ofSeconds(5))
                        .maxRollback(Duration.ofHours(1))
                        .maxBorrow(Duration.ofSeconds(1)))
                .nextIds(100_000));

        assertThat(Ids.repeats(issued)).isZero();
    }

    /** The guarantees' row for a former holder: its IDs are safe once their time has passed. */
    @Test
    void aHolderThatGaveUpItsWorkerIdIsNotRepeatedOnceTheClockHasPassedItsIds() {
        SnowflakeGenerator former = open(builder());
        issued.add(former.nextIds(100_000));
        restore(Map.of(MARK, Mark.held(clock.millis() + 1).text()));
        await().until(() -> former.status().workerId().isEmpty());
        former.close();

        clock.move(300);
        issued.add(open(builder()).nextIds(100_000));

        assertThat(Ids.repeats(issued)).isZero();
    }

    @Test
    void aLongLeaseDoesNotSlowTheChecksAndAGraceTooShortForThemIsWarnedOf() {
        try (Logs logs = new Logs()) {
            SnowflakeGenerator holder = open(builder().strategy(new Store() {
                @Override
                public Duration renewalInterval() {
                    return Duration.ofMinutes(5);
                }
            }));
            assertThat(logs.warnings()).singleElement().asString().contains("too short", "6000ms or more");

            restore(Map.of());

            await().until(() -> holder.status().storeLosses() == 1);
        }
    }

    private void restore(Map<String, String> backup) {
        synchronized (entries) {
            entries.clear();
            entries.putAll(backup);
        }
    }

    private Mark stored() {
        return Mark.parse(new Store().read("", MARK));
    }

    private SnowflakeGenerator.Builder builder() {
        return SnowflakeGenerator.builder()
                .strategy(new Store())
                .clock(clock)
                .maxWorkerId(0)
                .reclaimGrace(Duration.ofMillis(300));
    }

    private SnowflakeGenerator open(SnowflakeGenerator.Builder builder) {
        SnowflakeGenerator generator = builder.build();
        opened.add(generator);
        return generator;
    }
}
