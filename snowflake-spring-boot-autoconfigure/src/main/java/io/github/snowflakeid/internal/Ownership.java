package io.github.snowflakeid.internal;

import org.jspecify.annotations.Nullable;

/**
 * One generator's sign of life in a store. It decides only how soon a worker ID is reused, never whether an ID
 * repeats. Used by one thread at a time.
 */
public interface Ownership {

    /** Live owners appear among a namespace's entries under this prefix. */
    String OWNERS = "owners/";

    /** Marks appear among a namespace's entries under this prefix. */
    String MARKS = "marks/";

    /** A store that knows which owners are alive. */
    interface Provider {

        /** Starts tracking one generator. Does not call the store. */
        Ownership newOwnership(String namespace);
    }

    /** Whether the store lists live owners. If it does not, a mark that was not released stands for its owner. */
    default boolean listsOwners() {
        return false;
    }

    /** How often to call {@link #renew}. */
    default long renewalMillis() {
        return 3_000;
    }

    /** Replaces the node's mark and becomes its owner in one step, if it has no owner and the mark is as expected. */
    boolean claim(int node, @Nullable String expected, String mark);

    /** Stays the node's owner, or becomes it again, while it has this mark. */
    default void renew(int node, String mark) {}

    /** Stops owning any node. */
    default void resign() {}
}
