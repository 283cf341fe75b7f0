package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.Formats;
import io.github.snowflakeid.internal.MissingTableException;
import io.github.snowflakeid.internal.ShortLived;
import io.github.snowflakeid.internal.run.Platform;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The application's database as the store of a test run that never asked for one.
 *
 * <p>Worker IDs and numbers are claimed in the database, as in production, so the contexts of a test suite stay apart.
 * But tests empty the tables, drop them, and stop the server while a cached context still runs. In production that is
 * a loss, with warnings and a pause. Here it only means that the rows which the IDs went into are gone too. So this
 * store answers from a copy of what it has seen, and goes on with that copy alone once the database has been wiped.
 */
public final class TestRunStore implements MarkStore, ShortLived {

    /** A pool whose server is gone takes far longer to say so, and would hold up the end of the run. */
    private static final long LONGEST_COURTESY_MILLIS = 500;

    /** It is less than a counter waits for its store. */
    private static final long LONGEST_ANSWER_SECONDS = 3;

    private final MarkStore database;
    private final MemoryStore copy = new MemoryStore();

    // This object's lock guards these. Each set holds pairs of a namespace and a key.
    private final Set<List<String>> seen = new HashSet<>();
    private final Set<List<String>> ownMarks = new HashSet<>();

    private boolean wiped;

    /** The database's store must not create its table again, since that would race with the test's own migrations. */
    public TestRunStore(MarkStore database) {
        this.database = database;
    }

    @Override
    public synchronized Map<String, String> readAll(String namespace) {
        ask(() -> database.readAll(namespace))
                .ifPresent(entries -> entries.forEach((key, value) -> {
                    if (!ownMarks.contains(List.of(namespace, key))) {
                        copy.entries(namespace).put(key, value);
                    }
                }));
        return copy.readAll(namespace);
    }

    @Override
    public synchronized @Nullable String read(String namespace, String key) {
        if (!seen.contains(List.of(namespace, key))) {
            ask(() -> database.read(namespace, key))
                    .ifPresent(value -> copy.entries(namespace).put(key, value));
            seen.add(List.of(namespace, key));
        }
        return copy.entries(namespace).get(key);
    }

    @Override
    public synchronized boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        if (wiped) {
            return copy.compareAndSet(namespace, key, expected, value);
        }
        List<String> entry = List.of(namespace, key);
        if (ownMarks.contains(entry)) {
            tell(() -> database.compareAndSet(namespace, key, expected, value));
        } else if (!ask(() -> database.compareAndSet(namespace, key, expected, value))
                .orElse(true)) {
            Optional<String> stored = ask(() -> database.read(namespace, key));
            // The library never deletes an entry, so one that is gone proves a wipe.
            wiped = stored.isEmpty() || !ownMarks.stream().allMatch(this::isStillOurs);
            if (!wiped) {
                copy.entries(namespace).put(key, stored.orElseThrow());
                return false;
            }
        }
        copy.entries(namespace).put(key, value);
        seen.add(entry);
        if (key.startsWith(Formats.MARKS)) {
            ownMarks.add(entry);
        }
        return true;
    }

    @Override
    public synchronized Optional<Instant> time() {
        return ask(() -> database.time().orElse(null));
    }

    @Override
    public String description() {
        return database.description();
    }

    /** After a wipe, another context may have claimed the same worker ID, so it is not enough that the mark exists. */
    private boolean isStillOurs(List<String> mark) {
        Optional<String> ours = Optional.ofNullable(copy.read(mark.get(0), mark.get(1)));
        Optional<String> stored = ask(() -> database.read(mark.get(0), mark.get(1)));
        return stored.map(TestRunStore::tokenOf).equals(ours.map(TestRunStore::tokenOf));
    }

    /** A mark keeps its token through every extension, including one that the database has not seen yet. */
    private static String tokenOf(String mark) {
        return mark.replaceFirst(".* token=(\\w+).*", "$1");
    }

    /** The database's answer, or nothing if it has none, or has been wiped or stopped. */
    private <T> Optional<T> ask(Supplier<@Nullable T> question) {
        Supplier<Optional<T>> answer = () -> Optional.ofNullable(question.get());
        try {
            if (wiped) {
                return Optional.empty();
            }
            // Until a worker ID is claimed, a database that fails is a fault of the test's set-up, and is reported.
            return ownMarks.isEmpty()
                    ? answer.get()
                    : Platform.JVM.call("snowflake-marks", answer::get).get(LONGEST_ANSWER_SECONDS, TimeUnit.SECONDS);
        } catch (MissingTableException | ExecutionException | TimeoutException gone) {
            wiped = true;
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the database.", e);
        }
    }

    /** Extends or releases a worker ID for the sake of other contexts. This one goes on whatever the outcome. */
    private void tell(Supplier<Boolean> write) {
        Future<Boolean> written = Platform.JVM.call("snowflake-marks", write::get);
        Platform.JVM.await(written::isDone, LONGEST_COURTESY_MILLIS);
    }
}
