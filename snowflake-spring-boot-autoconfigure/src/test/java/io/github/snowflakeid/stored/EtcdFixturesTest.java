package io.github.snowflakeid.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.options.PutOption;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Etcd;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A line has a key, its value, and whether it is under a lease. */
@Tag("server")
class EtcdFixturesTest extends StoreFixtures {

    private static final Duration LEASE = Duration.ofMinutes(2);

    @AutoClose
    private final Etcd etcd = Etcd.start();

    public static final class Opener implements Function<String, MarkStore> {
        @Override
        public MarkStore apply(String endpoint) {
            return new EtcdStoreBuilder(List.of(endpoint))
                    .applicationName("my shop")
                    .leaseTtl(LEASE)
                    .build();
        }
    }

    EtcdFixturesTest() {
        super("etcd.tsv", Opener.class);
    }

    @Override
    String address() {
        return etcd.endpoints();
    }

    @Override
    void wipe() {
        etcd.delete("/");
    }

    @Override
    List<String> dump() {
        return etcd.keys("/").stream()
                .map(entry -> String.join(
                        "\t",
                        entry.getKey().toString(UTF_8),
                        entry.getValue().toString(UTF_8),
                        entry.getLease() == 0 ? "lasting" : "leased"))
                .toList();
    }

    @Override
    void load(List<String> lines) {
        long lease = etcd.ask(client -> client.getLeaseClient().grant(LEASE.toSeconds()))
                .getID();
        for (String line : lines) {
            String[] fields = line.split("\t", -1);
            PutOption option = PutOption.builder()
                    .withLeaseId(fields[2].equals("leased") ? lease : 0)
                    .build();
            etcd.ask(client -> client.getKVClient().put(Etcd.bytes(fields[0]), Etcd.bytes(fields[1]), option));
        }
    }
}
