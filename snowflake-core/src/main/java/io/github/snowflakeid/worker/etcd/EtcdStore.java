package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.PutOption;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.Log;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Entries as keys under {@code <prefix>/<namespace>/}. */
final class EtcdStore implements MarkStore {

    private final EtcdConnection connection;
    private final String prefix;
    private final Duration leaseTtl;
    private final String owner;

    /** Whether a generator has asked for a lease, or the log has said that none did. */
    private final AtomicBoolean leasesAccountedFor = new AtomicBoolean();

    EtcdStore(EtcdConnection connection, String prefix, Duration leaseTtl, String owner) {
        this.connection = connection;
        this.prefix = prefix;
        this.leaseTtl = leaseTtl;
        this.owner = owner;
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        ByteSequence root = key(namespace, "");
        Map<String, String> entries = new HashMap<>();
        for (KeyValue entry : get(root, GetOption.builder().isPrefix(true).build())) {
            entries.put(text(entry.getKey()).substring(text(root).length()), text(entry.getValue()));
        }
        return entries;
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        List<KeyValue> found = get(key(namespace, key), GetOption.DEFAULT);
        return found.isEmpty() ? null : text(found.get(0).getValue());
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        if (key.startsWith(Formats.MARKS) && !leasesAccountedFor.getAndSet(true)) {
            Log.DEFAULT.warn("A worker ID is being claimed from " + this
                    + " with no lease, so a host whose clock is ahead can take it."
                    + " Make the MarkStore that wraps the etcd store forward newLease.");
        }
        return compareAndSet(key(namespace, key), expected, value, List.of(), List.of());
    }

    /** A compare-and-set with further conditions and effects in the same transaction. */
    boolean compareAndSet(
            ByteSequence key, @Nullable String expected, String value, List<Cmp> alsoIf, List<Op> alsoDo) {
        AtomicInteger sent = new AtomicInteger();
        TxnResponse response = connection.call(client -> {
            sent.incrementAndGet();
            return client.getKVClient()
                    .txn()
                    .If(holds(key, expected))
                    .If(alsoIf.toArray(Cmp[]::new))
                    .Then(Op.put(key, bytes(value), PutOption.DEFAULT))
                    .Then(alsoDo.toArray(Op[]::new))
                    .Else(Op.get(key, GetOption.DEFAULT))
                    .commit();
        });
        // A retry loses to its own first attempt if that timed out but was applied.
        return response.isSucceeded()
                || (sent.get() > 1
                        && response.getGetResponses().get(0).getKvs().stream()
                                .anyMatch(entry -> text(entry.getValue()).equals(value)));
    }

    @Override
    public Optional<Lease> newLease(String namespace) {
        leasesAccountedFor.set(true);
        return Optional.of(new EtcdLease(this, connection, namespace, leaseTtl, owner));
    }

    @Override
    public void close() {
        connection.close();
    }

    @Override
    public String description() {
        return toString();
    }

    @Override
    public String toString() {
        return connection.toString();
    }

    /** As a transaction, because jetcd logs a warning for every plain read that fails. */
    List<KeyValue> get(ByteSequence key, GetOption option) {
        return connection
                .call(client ->
                        client.getKVClient().txn().Then(Op.get(key, option)).commit())
                .getGetResponses()
                .get(0)
                .getKvs();
    }

    ByteSequence key(String namespace, String key) {
        return bytes(prefix + "/" + namespace + "/" + key);
    }

    static Cmp holds(ByteSequence key, @Nullable String value) {
        return new Cmp(key, Cmp.Op.EQUAL, value == null ? CmpTarget.createRevision(0) : CmpTarget.value(bytes(value)));
    }

    static ByteSequence bytes(String text) {
        return ByteSequence.from(text, StandardCharsets.UTF_8);
    }

    private static String text(ByteSequence bytes) {
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
