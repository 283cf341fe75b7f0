package io.github.snowflakeid.internal.shared;

import io.github.snowflakeid.MarkStore;
import org.jspecify.annotations.Nullable;

/** One generator's sign of life. It is the store's lease if there is one; otherwise an unreleased mark stands for it. */
final class Ownership {

    /** The key that a node's lease holds starts with this. */
    static final String OWNERS = "owners/";

    private static final long CHECK_MILLIS = 3_000;

    private final MarkStore store;
    private final String namespace;
    private final MarkStore.@Nullable Lease lease;

    Ownership(MarkStore store, String namespace) {
        this.store = store;
        this.namespace = namespace;
        lease = store.newLease(namespace).orElse(null);
    }

    boolean isLeased() {
        return lease != null;
    }

    /** How often the mark is read and the lease renewed. A long lease must not make a loss go unnoticed for longer. */
    long checkMillis() {
        return lease == null
                ? CHECK_MILLIS
                : Math.max(1, Math.min(CHECK_MILLIS, lease.renewalInterval().toMillis()));
    }

    boolean claim(int node, @Nullable String expected, String mark) {
        return lease == null
                ? store.compareAndSet(namespace, Mark.key(node), expected, mark)
                : lease.acquire(OWNERS + node, Mark.key(node), expected, mark);
    }

    void renew(int node, String mark) {
        if (lease != null) {
            lease.renew(OWNERS + node, Mark.key(node), mark);
        }
    }

    void resign() {
        if (lease != null) {
            lease.revoke();
        }
    }
}
