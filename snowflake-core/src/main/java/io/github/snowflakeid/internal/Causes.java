package io.github.snowflakeid.internal;

import java.util.Objects;
import java.util.stream.Stream;

/** Walks a chain of causes. */
public final class Causes {

    /** A chain can be a loop. */
    private static final int LONGEST_CHAIN = 100;

    private Causes() {}

    /** The failure itself, and then its causes from the outermost to the root. */
    public static Stream<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(LONGEST_CHAIN);
    }

    /** Whether the failure or one of its causes is of the type. */
    public static boolean include(Throwable failure, Class<? extends Throwable> type) {
        return of(failure).anyMatch(type::isInstance);
    }
}
