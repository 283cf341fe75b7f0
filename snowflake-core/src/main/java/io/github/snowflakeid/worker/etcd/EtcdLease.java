package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.lease.LeaseGrantResponse;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.PutOption;
import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.WorkerUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One generator's lease, and the owner key attached to it. */
final class EtcdLease implements MarkStore.Lease {

    private static final long NONE = 0;

    private final EtcdStore store;
    private final EtcdConnection connection;
    private final String namespace;
    private final Duration ttl;
    private final String owner;
    private long leaseId = NONE;
    private long grantedSeconds;

    EtcdLease(EtcdStore store, EtcdConnection connection, String namespace, Duration ttl, String owner) {
        this.store = store;
        this.connection = connection;
        this.namespace = namespace;
        this.ttl = ttl;
        this.owner = owner;
        grantedSeconds = ttl.toSeconds();
    }

    @Override
    public Duration renewalInterval() {
        return Duration.ofMillis(grantedSeconds * 1000 / 3);
    }

    @Override
    public boolean acquire(String leasedKey, String key, @Nullable String expected, String value) {
        ByteSequence ownerKey = store.key(namespace, leasedKey);
        return store.compareAndSet(
                store.key(namespace, key),
                expected,
                value,
                List.of(EtcdStore.holds(ownerKey, null)),
                List.of(putOwner(ownerKey)));
    }

    @Override
    public void renew(String leasedKey, String key, String expected) {
        // The streaming keepAlive stops, silently, when the wall clock steps back.
        if (leaseId != NONE && !onLease(client -> client.getLeaseClient().keepAliveOnce(leaseId))) {
            leaseId = NONE;
        }
        // KeepAlive does not notice a deleted key. Look before writing: a writing transaction always goes to disk.
        ByteSequence ownerKey = store.key(namespace, leasedKey);
        if (store.get(ownerKey, GetOption.DEFAULT).isEmpty()) {
            Op put = putOwner(ownerKey);
            connection.call(client -> client.getKVClient()
                    .txn()
                    .If(EtcdStore.holds(ownerKey, null), EtcdStore.holds(store.key(namespace, key), expected))
                    .Then(put)
                    .commit());
        }
    }

    @Override
    public void revoke() {
        if (leaseId != NONE) {
            onLease(client -> client.getLeaseClient().revoke(leaseId));
            leaseId = NONE;
        }
    }

    private Op putOwner(ByteSequence ownerKey) {
        if (leaseId == NONE) {
            LeaseGrantResponse lease =
                    connection.call(client -> client.getLeaseClient().grant(ttl.toSeconds()));
            leaseId = lease.getID();
            // The server raises a TTL below its minimum.
            grantedSeconds = lease.getTTL();
        }
        return Op.put(
                ownerKey,
                EtcdStore.bytes(owner),
                PutOption.builder().withLeaseId(leaseId).build());
    }

    /** False if the lease has expired or was revoked. */
    private <T> boolean onLease(Function<Client, CompletableFuture<T>> request) {
        try {
            connection.call(request);
            return true;
        } catch (WorkerUnavailableException e) {
            if (EtcdFailures.isLeaseGone(e)) {
                return false;
            }
            throw e;
        }
    }
}
