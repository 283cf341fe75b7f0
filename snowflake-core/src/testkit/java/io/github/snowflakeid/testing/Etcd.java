package io.github.snowflakeid.testing;

import static org.awaitility.Awaitility.await;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.GetOption;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.worker.etcd.EtcdStoreBuilder;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.testcontainers.containers.GenericContainer;

/** A real etcd cluster on loopback, and what an operator or a fault can do to it. */
public final class Etcd implements AutoCloseable {

    private final Path directory = Machine.temporaryDirectory("etcd");
    private final List<String> flags;
    private final int[] ports;
    private final int[] peerPorts;
    private final int[] metricsPorts;
    private final Process[] members;
    private GenericContainer<?> container;

    private Etcd(int size, List<String> flags) {
        this.flags = flags;
        ports = IntStream.generate(Machine::freePort).limit(size).toArray();
        peerPorts = IntStream.generate(Machine::freePort).limit(size).toArray();
        metricsPorts = IntStream.generate(Machine::freePort).limit(size).toArray();
        members = new Process[size];
    }

    /** One member that is never stopped: the binary on the PATH, else a container. */
    public static Etcd start() {
        if (Machine.find("etcd").isPresent() || !Machine.hasDocker()) {
            return cluster(1);
        }
        Etcd etcd = new Etcd(1, List.of());
        etcd.container = Containers.start(
                "quay.io/coreos/etcd:v3.5.21",
                2379,
                etcd.port(0),
                Map.of(
                        "ETCD_LISTEN_CLIENT_URLS",
                        "http://0.0.0.0:2379",
                        "ETCD_ADVERTISE_CLIENT_URLS",
                        etcd.endpoints()));
        etcd.awaitReady();
        return etcd;
    }

    public static Etcd cluster(int size, String... flags) {
        Machine.require(Machine.find("etcd").isPresent(), "etcd");
        Etcd etcd = new Etcd(size, List.of(flags));
        try {
            etcd.startAll();
        } catch (RuntimeException e) {
            etcd.close();
            throw e;
        }
        return etcd;
    }

    public void startAll() {
        for (int i = 0; i < members.length; i++) {
            if (members[i] == null || !members[i].isAlive()) {
                launch(i);
            }
        }
        awaitReady();
    }

    private void launch(int i) {
        String peers = IntStream.range(0, members.length)
                .mapToObj(m -> "m" + m + "=http://127.0.0.1:" + peerPorts[m])
                .collect(Collectors.joining(","));
        List<String> command = new ArrayList<>(List.of(
                "etcd",
                "--name=m" + i,
                "--data-dir=" + directory.resolve("m" + i),
                "--listen-client-urls=" + endpoint(i),
                "--advertise-client-urls=" + endpoint(i),
                "--listen-metrics-urls=http://127.0.0.1:" + metricsPorts[i],
                "--listen-peer-urls=http://127.0.0.1:" + peerPorts[i],
                "--initial-advertise-peer-urls=http://127.0.0.1:" + peerPorts[i],
                "--initial-cluster=" + peers));
        command.addAll(flags);
        members[i] = Machine.start(command, directory.resolve("m" + i + ".log"));
    }

    private void awaitReady() {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .until(() -> container != null
                        ? keys("/") != null
                        : IntStream.range(0, members.length).allMatch(i -> metric(i, "etcd_server_has_leader") == 1));
    }

    public int port(int member) {
        return ports[member];
    }

    private String endpoint(int member) {
        boolean tls = flags.stream().anyMatch(flag -> flag.startsWith("--cert-file"));
        return (tls ? "https" : "http") + "://127.0.0.1:" + ports[member];
    }

    public String endpoints() {
        return IntStream.range(0, ports.length).mapToObj(this::endpoint).collect(Collectors.joining(","));
    }

    public MarkStore store() {
        return new EtcdStoreBuilder(List.of(endpoints()))
                .leaseTtl(Duration.ofSeconds(2))
                .build();
    }

    public Process member(int member) {
        return members[member];
    }

    public int leader() {
        return await().ignoreExceptions()
                .until(
                        () -> IntStream.range(0, members.length)
                                .filter(i -> members[i].isAlive() && metric(i, "etcd_server_is_leader") == 1)
                                .findFirst(),
                        OptionalInt::isPresent)
                .getAsInt();
    }

    /** The sum of a Prometheus metric over its labels. */
    public long metric(int member, String name) {
        return Machine.unchecked(() -> {
            var connection = URI.create("http://127.0.0.1:" + metricsPorts[member] + "/metrics")
                    .toURL()
                    .openConnection();
            connection.setConnectTimeout(5_000);
            connection.setReadTimeout(5_000);
            try (InputStream in = connection.getInputStream()) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                        .sum();
            }
        });
    }

    public void killAll() {
        Arrays.stream(members).filter(Objects::nonNull).forEach(Machine::kill);
    }

    public void wipe() {
        killAll();
        IntStream.range(0, members.length).forEach(i -> Machine.delete(directory.resolve("m" + i)));
        startAll();
    }

    /** Takes a snapshot of a single member. The result stops the member, restores the snapshot and starts it again. */
    public Runnable backUp() {
        String snapshot = directory.resolve("snapshot").toString();
        Machine.run(List.of("etcdctl", "--endpoints=" + endpoint(0), "snapshot", "save", snapshot));
        return () -> {
            killAll();
            Machine.delete(directory.resolve("m0"));
            String peer = "http://127.0.0.1:" + peerPorts[0];
            Machine.run(List.of(
                    Machine.find("etcdutl").isPresent() ? "etcdutl" : "etcdctl",
                    "snapshot",
                    "restore",
                    snapshot,
                    "--name=m0",
                    "--data-dir=" + directory.resolve("m0"),
                    "--initial-cluster=m0=" + peer,
                    "--initial-advertise-peer-urls=" + peer));
            startAll();
        };
    }

    public <T> T ask(Function<Client, CompletableFuture<T>> request) {
        try (Client client = Client.builder().endpoints(endpoints().split(",")).build()) {
            return Machine.unchecked(() -> request.apply(client).get(20, TimeUnit.SECONDS));
        }
    }

    public List<KeyValue> keys(String prefix) {
        return ask(c -> c.getKVClient()
                        .get(bytes(prefix), GetOption.builder().isPrefix(true).build()))
                .getKvs();
    }

    public void put(String key, String value) {
        ask(c -> c.getKVClient().put(bytes(key), bytes(value)));
    }

    public void delete(String prefix) {
        ask(c -> c.getKVClient()
                .delete(bytes(prefix), DeleteOption.builder().isPrefix(true).build()));
    }

    public void revokeLeasesOf(String prefix) {
        keys(prefix).forEach(key -> ask(c -> c.getLeaseClient().revoke(key.getLease())));
    }

    public static ByteSequence bytes(String text) {
        return ByteSequence.from(text, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        if (container != null) {
            container.stop();
        }
        killAll();
        Machine.delete(directory);
    }
}
