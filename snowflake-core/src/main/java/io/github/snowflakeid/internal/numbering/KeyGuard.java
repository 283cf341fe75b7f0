package io.github.snowflakeid.internal.numbering;

import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Keeps numbers that begin again in each period out of a numeric key, whatever the application has wrapped them in. */
public final class KeyGuard {

    private static final ThreadLocal<Supplier<RuntimeException>> REFUSAL = new ThreadLocal<>();

    private KeyGuard() {}

    /** Takes a number, and throws the refusal if it would come from a counter or a series that resets. */
    public static long nextKey(LongSupplier numbers, Supplier<RuntimeException> refusal) {
        REFUSAL.set(refusal);
        try {
            return numbers.getAsLong();
        } finally {
            REFUSAL.remove();
        }
    }

    /** Whatever resets calls this before it gives a bare number. */
    public static void refuseIfAskedForKey() {
        Supplier<RuntimeException> refusal = REFUSAL.get();
        if (refusal != null) {
            throw refusal.get();
        }
    }
}
