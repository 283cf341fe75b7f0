package io.github.snowflakeid.worker.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.lease.LeaseGrantResponse;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.PutOption;
import io.github.snowflakeid.WorkerUnavailableException;
import io.github.snowflakeid.internal.Ownership;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One generator's lease, and the owner key attached to it. */
final class EtcdLease implements Ownership {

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
    public boolean listsOwners() {
        return true;
    }

    @Override
    public long renewalMillis() {
        return grantedSeconds * 1000 / 3;
    }

    @Override
    public boolean claim(int node, @Nullable String expected, String mark) {
        ByteSequence ownerKey = store.key(namespace, OWNERS + node);
        return store.compareAndSet(
                store.key(namespace, MARKS + node),
                expected,
                mark,
                List.of(EtcdStore.holds(ownerKey, null)),
                List.of(putOwner(ownerKey)));
    }

    @Override
    public void renew(int node, String mark) {
        // The streaming keepAlive stops, silently, when the wall clock steps back.
        if (leaseId != NONE && !onLease(client -> client.getLeaseClient().keepAliveOnce(leaseId))) {
            leaseId = NONE;
        }
        // KeepAlive does not notice a deleted key. Look before writing: a writing transaction always goes to disk.
        ByteSequence ownerKey = store.key(namespace, OWNERS + node);
        if (store.get(ownerKey, GetOption.DEFAULT).isEmpty()) {
            Op put = putOwner(ownerKey);
            connection.call(client -> client.getKVClient()
                    .txn()
                    .If(EtcdStore.holds(ownerKey, null), EtcdStore.holds(store.key(namespace, MARKS + node), mark))
                    .Then(put)
                    .commit());
        }
    }

    @Override
    public void resign() {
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
