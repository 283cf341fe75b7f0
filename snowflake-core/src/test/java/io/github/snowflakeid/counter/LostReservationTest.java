package io.github.snowflakeid.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Ids;
import io.github.snowflakeid.testing.Logs;
import io.github.snowflakeid.testing.MapStore;
import io.github.snowflakeid.testing.Severable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LostReservationTest {

    private final Map<List<String>, String> entries = new ConcurrentHashMap<>();
    private final MarkStore store = new MarkStore() {
        @Override
        public Map<String, String> readAll(String namespace) {
            synchronized (entries) {
                return entries.keySet().stream()
                        .filter(key -> key.get(0).equals(namespace))
                        .collect(Collectors.toMap(key -> key.get(1), entries::get));
            }
        }

        @Override
        public boolean compareAndSet(String namespace, String key, String expected, String value) {
            synchronized (entries) {
                return expected == null
                        ? entries.putIfAbsent(List.of(namespace, key), value) == null
                        : entries.replace(List.of(namespace, key), expected, value);
            }
        }
    };
    private final List<IdCounters> instances = new ArrayList<>();
    private final Logs logs = new Logs();

    @AfterEach
    void close() {
        logs.close();
        instances.forEach(IdCounters::close);
    }

    @Test
    void aLossThatAnotherInstanceHasWrittenOverRaisesTheAlarm() {
        IdCounter a = instance(store).builder("ticket").build();
        Map<List<String>, String> backup = Map.copyOf(entries);
        IdCounters b = instance(store);
        b.builder("ticket").build();

        restore(backup);
        Ids.take(a::next, 10);

        await().until(() -> b.status().get("ticket").storeLosses() == 1);
        assertThat(logs.errors()).anyMatch(error -> error.contains("last reservation of numbers is gone"));
    }

    @Test
    void aLossPausesAnInstanceThatLostNothingUntilEveryBlockIsBack() {
        IdCounter a = instance(store).builder("ticket").build();
        Map<List<String>, String> backup = Map.copyOf(entries);
        IdCounters b = instance(store);
        IdCounter second = b.builder("ticket").build();
        Severable link = new Severable();
        IdCounter third = instance(link.to(store)).builder("ticket").build();
        IdCounter idle = b.builder("idle").build();
        link.cut();

        restore(backup);
        await().until(() -> entries.values().stream().anyMatch(text -> text.endsWith(" open")));

        long[] inHand = Ids.take(a::next, 10);
        assertThatThrownBy(a::next).hasMessageContaining("lost writes");
        link.mend();
        await().atMost(Duration.ofSeconds(40)).ignoreExceptions().until(() -> a.next() > 0);
        IdCounters newcomer = instance(store);
        Ids.assertRisingAndDistinct(
                List.of(inHand, Ids.take(a::next, 30), Ids.take(second::next, 10), Ids.take(third::next, 10)));
        assertThat(newcomer.builder("idle").mustExist(true).build().next()).isEqualTo(11);
        assertThat(idle.next()).isEqualTo(1);
    }

    @Test
    void witnessesAreBoundedAndATakeoverIsNoLoss() {
        List<IdCounter> fleet = IntStream.range(0, 300)
                .mapToObj(i -> instance(store).builder("ticket").maxBlock(1).build())
                .toList();

        Ids.assertRisingAndDistinct(
                fleet.stream().map(counter -> Ids.take(counter::next, 2)).toList());

        assertThat(entries.keySet())
                .filteredOn(key -> key.get(1).startsWith("witness/"))
                .hasSize(256);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void anInstanceThatStopsRightAfterALossStillRaisesItsCounters() {
        Map<List<String>, String> backup = Map.copyOf(entries);
        IdCounters stopping = instance(store);
        stopping.builder("ticket").build().next();

        restore(backup);
        stopping.close();

        assertThat(entries.values())
                .anyMatch(text -> text.contains("next=11 "))
                .anyMatch(text -> text.endsWith(" open"));
    }

    @Test
    void aBlockThatIsLostJustBeforeItsWitnessIsNotUsed() {
        MarkStore losing = new MapStore() {
            @Override
            public boolean compareAndSet(String namespace, String key, String expected, String value) {
                return key.equals("all") || super.compareAndSet(namespace, key, expected, value);
            }
        };

        assertThatThrownBy(instance(losing).builder("ticket").acquireTimeout(Duration.ofSeconds(1))::build)
                .hasMessageContaining("lost writes");
    }

    private IdCounters instance(MarkStore through) {
        instances.add(new IdCounters(through));
        return instances.get(instances.size() - 1);
    }

    private void restore(Map<List<String>, String> backup) {
        synchronized (entries) {
            entries.clear();
            entries.putAll(backup);
        }
    }
}
