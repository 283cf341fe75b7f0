package io.github.snowflakeid.internal.issue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * An atomic long alone on its cache line. Every call writes it, which would evict any neighbour that calls only read.
 * HotSpot keeps fields of one size in the order of their declaration.
 */
class PaddedLong {

    private static final VarHandle VALUE;

    static {
        try {
            VALUE = MethodHandles.lookup().findVarHandle(PaddedLong.class, "value", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    long before1, before2, before3, before4, before5, before6, before7;
    private volatile long value;
    long after1, after2, after3, after4, after5, after6, after7;

    PaddedLong(long value) {
        this.value = value;
    }

    final long get() {
        return value;
    }

    final boolean compareAndSet(long expected, long next) {
        return VALUE.compareAndSet(this, expected, next);
    }
}
