package io.github.snowflakeid.internal.shared;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a generator knows about one node.
 *
 * @param floor every tick that others may have used lies at or below this
 * @param mark the mark that we last wrote or read
 * @param promised the highest mark whose write the store acknowledged, which is the end of our window
 * @param ceiling the highest mark that we may have written
 * @param retiredTokens tokens that nobody issues under any more: a predecessor's that was released, and our own earlier
 *     ones. Only a store that went back in time can show one of them.
 */
record Claim(int node, long floor, Mark mark, long promised, long ceiling, List<String> retiredTokens) {

    private static final int MOST_RETIRED = 32;

    /** An attempt to replace the stored mark, if there is one, with a new token that reaches {@code until}. */
    static Claim over(int node, @Nullable Mark stored, long until) {
        long floor = stored == null ? 0 : stored.until();
        List<String> retired = stored != null && stored.released() ? List.of(stored.token()) : List.of();
        return new Claim(node, floor, Mark.held(Math.max(floor, until)), floor, Math.max(floor, until), retired);
    }

    /** An attempt to write this claim again under a new token, so that no text is stored twice. */
    Claim again(long until) {
        return new Claim(node, floor, Mark.held(until), promised, Math.max(ceiling, until), retiredTokens)
                .retiring(mark.token());
    }

    Claim retiring(String token) {
        List<String> retired = Stream.concat(Stream.of(token), retiredTokens.stream())
                .limit(MOST_RETIRED)
                .toList();
        return new Claim(node, floor, mark, promised, ceiling, retired);
    }

    Claim above(long othersMark) {
        return new Claim(node, Math.max(floor, othersMark), mark, promised, ceiling, retiredTokens);
    }

    /** This claim while a write is under way. If the write throws, it may land all the same. */
    Claim writing(Mark raised) {
        return new Claim(node, floor, mark, promised, Math.max(ceiling, raised.until()), retiredTokens);
    }

    /** This claim once the store has acknowledged a write. */
    Claim acknowledged(Mark written) {
        return new Claim(node, floor, written, written.until(), Math.max(ceiling, written.until()), retiredTokens);
    }

    /**
     * This claim as the store has it now, or null if the stored mark is not ours. A copy of this process has our token
     * too, so a mark higher than any that we wrote is not ours either.
     */
    @Nullable
    Claim asStored(@Nullable Mark stored) {
        return stored != null && stored.token().equals(mark.token()) && stored.until() <= ceiling
                ? new Claim(node, floor, stored, promised, ceiling, retiredTokens)
                : null;
    }

    /** Whether the stored mark is ours, or that of someone who has certainly stopped. */
    boolean supersedes(Mark stored) {
        return asStored(stored) != null || retiredTokens.contains(stored.token());
    }

    String key() {
        return Mark.key(node);
    }
}
