package io.github.snowflakeid.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.WorkerStatus;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.Severable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every store must do, alone and under the protocol. It is published in the library's test jar, and needs what
 * {@code spring-boot-starter-test} brings. The jar's other classes are not API.
 */
public abstract class MarkStoreContract {

    protected final String namespace = "t" + UUID.randomUUID();
    protected MarkStore store;
    private final List<SnowflakeGenerator> opened = new CopyOnWriteArrayList<>();

    /** Opens the store for one test, which closes it. Tests may share a server, but not with anything else. */
    protected abstract MarkStore newStore();

    @BeforeEach
    void openStore() {
        store = newStore();
    }

    @AfterEach
    void closeAll() {
        opened.forEach(SnowflakeGenerator::close);
        store.close();
        afterClosing();
    }

    protected void afterClosing() {}

    /** More than the pool's 32 worker IDs, so that a host which wasted one at each restart would use them up. */
    int restartsOfAHostAhead() {
        return 40;
    }

    @Test
    void writesOnlyOverTheExpectedValue() {
        assertThat(store.read(namespace, "k")).isNull();
        assertThat(store.compareAndSet(namespace, "k", "absent", "a")).isFalse();
        assertThat(store.compareAndSet(namespace, "k", null, "a")).isTrue();
        assertThat(store.compareAndSet(namespace, "k", null, "b")).isFalse();
        assertThat(store.compareAndSet(namespace, "k", "b", "c")).isFalse();
        assertThat(store.compareAndSet(namespace, "k", "a", "it's; -- text")).isTrue();
        assertThat(store.readAll(namespace)).isEqualTo(Map.of("k", "it's; -- text"));
    }

    @Test
    void oneOfManyRacingWritersWins() {
        for (String expected : Arrays.asList(null, "again")) {
            List<Boolean> won = Machine.together(8, i -> store.compareAndSet(namespace, "k", expected, "v" + i));

            assertThat(won).containsOnlyOnce(true);
            assertThat(store.compareAndSet(namespace, "k", "v" + won.indexOf(true), "again"))
                    .isTrue();
        }
    }

    @Test
    void namespacesAreApartEvenIfOnlyTheirCaseDiffers() {
        String longest = namespace.toUpperCase(Locale.ROOT) + "Z".repeat(64 - namespace.length());
        List<String> names = List.of(namespace + "a", namespace + "A", namespace + "ab", namespace + "_", longest);
        names.forEach(
                name -> assertThat(store.compareAndSet(name, "k", null, name)).isTrue());
        names.forEach(name -> assertThat(store.readAll(name)).isEqualTo(Map.of("k", name)));
    }

    @Test
    void fiftyGeneratorsStartingAtOnceFillAPoolOfFifty() {
        assertThat(Machine.together(50, i -> Ids.workerOf(open(pool(50))))).doesNotHaveDuplicates();

        assertThatThrownBy(pool(50).acquireTimeout(Duration.ofMillis(300))::build)
                .isInstanceOf(WorkerUnavailableException.class);
        // On a busy machine a short lease can lapse for a moment, and its worker ID then counts as resting.
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThatThrownBy(pool(50).acquireTimeout(Duration.ofMillis(300))::build)
                        .hasMessageContainingAll(
                                "pool is full", "50 are held", "snowflake.max-worker-id", "next comes free"));
    }

    @Test
    void aClosedGeneratorsWorkerIsReusableAtOnce() {
        long last = 0;
        for (int restart = 0; restart < 20; restart++) {
            try (SnowflakeGenerator generator = pool(1).build()) {
                long[] ids = generator.nextIds(10_000);
                assertThat(ids[0]).isGreaterThan(last);
                assertThat(generator.status().storeFailures()).isZero();
                last = ids[9_999];
            }
        }
    }

    @Test
    @Tag("protocol-timing")
    void theWindowIsExtendedAheadOfUse() {
        SnowflakeGenerator generator = open(pool(1).reserveAhead(Duration.ofSeconds(1)));
        long first = storedMark();

        await().until(() -> storedMark() > first + 1_500);
        assertThat(generator.nextId()).isPositive();
    }

    @Test
    @Tag("protocol-timing")
    void aHolderWhoseMarkWasTakenMovesToAnotherWorker() {
        SnowflakeGenerator holder = open(pool(2).reserveAhead(Duration.ofSeconds(2)));
        long before = holder.nextId();
        int worker = Ids.workerOf(holder);
        String rival = "snowflake-mark/1 until=" + (System.currentTimeMillis() + 3_600_000) + " token=" + "0".repeat(32)
                + " held";
        await().until(() ->
                store.compareAndSet(namespace, "marks/" + worker, store.read(namespace, "marks/" + worker), rival));

        await().until(() -> holder.status().workerChanges() == 1);
        assertThat(Ids.workerOf(holder)).isEqualTo(1 - worker);
        assertThat(holder.nextId()).isGreaterThan(before);
        holder.close();
        assertThat(store.read(namespace, "marks/" + worker)).isEqualTo(rival);
    }

    @Test
    @Tag("protocol-timing")
    void aCopyOfTheProcessIsNoticedWhenItExtendsTheMark() {
        SnowflakeGenerator holder = open(pool(2).reserveAhead(Duration.ofSeconds(2)));
        int worker = Ids.workerOf(holder);
        String until = "until=" + (System.currentTimeMillis() + 3_600_000);
        await().until(() -> {
            String mark = store.read(namespace, "marks/" + worker);
            return store.compareAndSet(namespace, "marks/" + worker, mark, mark.replaceFirst("until=\\d+", until));
        });

        await().until(() -> holder.status().workerChanges() == 1);
        holder.close();
        assertThat(store.read(namespace, "marks/" + worker)).contains(until);
    }

    @Test
    @Tag("protocol-timing")
    void aMarkThatWentBackIsWrittenAgainAndANewcomerWaitsForThat() {
        Duration grace = Duration.ofSeconds(1);
        SnowflakeGenerator holder =
                open(pool(1).reserveAhead(Duration.ofSeconds(5)).reclaimGrace(grace));
        await().until(() -> {
            String mark = store.read(namespace, "marks/0");
            return store.compareAndSet(namespace, "marks/0", mark, mark.replaceFirst("until=\\d+", "until=1"));
        });
        await().until(() -> storedMark() > 1);

        assertThat(Ids.workerOf(open(pool(2).reclaimGrace(grace)))).isEqualTo(1);
        assertThat(store.read(namespace, "grace")).endsWith("closed");
        assertThat(holder.status().storeLosses()).isEqualTo(1);
        assertThat(Ids.workerOf(holder)).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostAYearAheadRestartsOftenAndHurtsNobodyElse(boolean crashes) {
        // A store with neither a clock nor leases cannot tell this host's crashes from the fleet's.
        assumeTrue(!crashes
                || store.time().isPresent()
                || store.newLease(namespace).isPresent());
        List<SnowflakeGenerator> fleet = Machine.together(16, i -> open(pool(32)));
        InstantSource ahead = InstantSource.offset(InstantSource.system(), Duration.ofDays(365));
        for (int restart = 0; restart < restartsOfAHostAhead(); restart++) {
            Severable link = new Severable();
            SnowflakeGenerator.Builder builder =
                    pool(32).strategy(link.to(store)).clock(ahead);
            try (SnowflakeGenerator wrong =
                    (crashes && restart > 1 ? builder.acquireTimeout(Duration.ofMillis(10)) : builder).build()) {
                assertThat(wrong.nextId()).isPositive();
                if (crashes) {
                    link.cut();
                }
            } catch (WorkerUnavailableException refused) {
                assertThat(crashes && restart > 1).as("%s", refused).isTrue();
            }
        }

        assertThat(Machine.together(14, i -> Ids.workerOf(open(pool(32))))).doesNotHaveDuplicates();
        List<WorkerStatus> workers = fleet.get(0).workers();
        for (SnowflakeGenerator generator : fleet) {
            int worker = Ids.workerOf(generator);
            assertThat(workers)
                    .filteredOn(each -> each.workerId() == worker)
                    .singleElement()
                    .matches(each -> each.mark().isBefore(Instant.now().plusSeconds(3_600)));
            assertThat(generator.status().workerChanges()).isZero();
        }
    }

    @Test
    void thePoolListsWhoHoldsWhat() {
        SnowflakeGenerator holder = open(pool(4).applicationName("it's a\nshop").minWorkerId(3));
        SnowflakeGenerator observer = open(pool(4));

        assertThat(observer.workers()).last().satisfies(worker -> {
            assertThat(worker.workerId()).isEqualTo(Ids.workerOf(holder));
            assertThat(worker.state()).isEqualTo(WorkerStatus.State.HELD);
            assertThat(worker.mark()).isAfter(Instant.now());
            assertThat(worker.holder())
                    .matches("host=.+ pid=" + ProcessHandle.current().pid() + " application=it's a\\?shop");
        });
    }

    @Test
    void anotherLayoutIsRefusedButASplitOfTheSameBitsIsNot() {
        open(pool(1));

        assertThatIllegalArgumentException()
                .isThrownBy(pool(2).layout(IdLayout.DISCORD)::build)
                .withMessageContainingAll("snowflake.layout", "1288834974657", "1420070400000");
        assertThat(IdLayout.TWITTER
                        .decode(open(pool(2).datacenterId(0)).nextId())
                        .workerId())
                .isEqualTo(1);
    }

    @Test
    void anUnreadableMarkIsNeverFree() {
        store.compareAndSet(namespace, "marks/0", null, "scribble");
        try (Logs logs = new Logs()) {
            assertThat(Ids.workerOf(open(pool(2)))).isEqualTo(1);
            assertThat(logs.warnings()).singleElement().asString().contains("Skipping worker ID 0");
        }
        assertThatThrownBy(pool(1).acquireTimeout(Duration.ofMillis(300))::build)
                .hasMessageContaining("1 are unreadable");
    }

    @ParameterizedTest
    @CsvSource({"marks/0, snowflake-mark/2 x", "layout, snowflake-layout/2 x"})
    void aNewerFormatIsRefused(String key, String value) {
        store.compareAndSet(namespace, key, null, value);
        assertThatIllegalArgumentException().isThrownBy(pool(2)::build).withMessageContaining("newer format");
    }

    protected SnowflakeGenerator.Builder pool(int size) {
        return SnowflakeGenerator.builder().strategy(store).namespace(namespace).maxWorkerId(size - 1);
    }

    protected SnowflakeGenerator open(SnowflakeGenerator.Builder builder) {
        SnowflakeGenerator generator = builder.build();
        opened.add(generator);
        return generator;
    }

    private long storedMark() {
        return Long.parseLong(store.read(namespace, "marks/0").split("[ =]", -1)[2]);
    }
}
