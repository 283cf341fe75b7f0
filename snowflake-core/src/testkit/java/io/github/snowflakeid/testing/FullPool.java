package io.github.snowflakeid.testing;

import io.github.snowflakeid.MarkStore;

/** Fills a pool without starting its holders. */
public final class FullPool {

    public static final String NAMESPACE = "full";

    private static final String TOKEN = "token=" + "0".repeat(32);
    private static final int WRITERS = 4;

    private FullPool() {}

    /** Writes what a holder of each worker ID from the first up to, but not including, the second would write. */
    public static void hold(MarkStore store, int from, int to) {
        String mark = "snowflake-mark/1 until=" + (System.currentTimeMillis() + 900_000) + " " + TOKEN + " held";
        String holder = "snowflake-holder/1 " + TOKEN + " host=a pid=1";
        Machine.together(WRITERS, writer -> {
            for (int node = from + writer; node < to; node += WRITERS) {
                store.compareAndSet(NAMESPACE, "marks/" + node, null, mark);
                store.compareAndSet(NAMESPACE, "holders/" + node, null, holder);
            }
            return writer;
        });
    }
}
