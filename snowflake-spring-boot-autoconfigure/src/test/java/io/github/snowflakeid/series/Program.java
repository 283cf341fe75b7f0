package io.github.snowflakeid.series;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionPhase;

/**
 * What an application does in one request, drawn from a seed. Many programs are wrong, as applications are.
 *
 * @param key how the program's entities get their keys
 * @param openInView whether one EntityManager serves all its transactions, as in a web request
 * @param seriesInUse whether the series has given a number before
 */
record Program(long seed, Key key, boolean openInView, boolean seriesInUse, List<Step> steps) {

    enum Key {
        ASSIGNED,
        IDENTITY,
        SNOWFLAKE
    }

    /** The program holds a few objects, and the actions that name one use it again and again. */
    enum Action {
        /** Takes a number with {@code next()} and inserts a row with JDBC. */
        INSERT,
        PERSIST_NEW,
        PERSIST,
        /** Persists or merges, as a Spring Data repository does. */
        SAVE,
        MERGE,
        /** Merges a copy that has only the key, as a controller does with a posted entity. */
        MERGE_KEY_ONLY,
        /** Saves a new entity that came with a number. */
        SAVE_WITH_NUMBER,
        /** Persists an entity that the database rejects. */
        PERSIST_INVALID,
        /** Removes the latest entity of this transaction, unless an earlier transaction stored it. */
        REMOVE,
        DETACH,
        CLEAR,
        FLUSH,
        FAILING_STATEMENT,
        THROW,
        SET_ROLLBACK_ONLY
    }

    enum Callback {
        BEFORE_COMMIT,
        BEFORE_COMPLETION,
        AFTER_COMMIT,
        AFTER_COMPLETION
    }

    sealed interface Step {}

    record Do(Action action, int object) implements Step {}

    record Call(Propagation propagation, List<Step> body) implements Step {}

    record ReadOnly(List<Step> body) implements Step {}

    record Catch(List<Step> body) implements Step {}

    /** Runs the body in a transaction that fails at its end, and then in one that does not. */
    record Retry(Propagation propagation, List<Step> body) implements Step {}

    record Savepoint(boolean rollsBack, List<Step> body) implements Step {}

    record Register(Callback callback, List<Step> body) implements Step {}

    record Publish(TransactionPhase phase, List<Step> body) implements Step {}

    static Program of(long seed, boolean jpa) {
        // The first values of a Random hardly differ between neighbouring seeds.
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        // A program with every habit would fail at its first steps, so each has only a few.
        List<Action> habits = Stream.concat(
                        Stream.of(Action.PERSIST_NEW, Action.PERSIST),
                        Stream.of(Action.values()).filter(action -> random.nextInt(4) == 0))
                .toList();
        Dice dice = new Dice(random, jpa, habits);
        return new Program(
                seed,
                dice.oneOf(Key.values()),
                jpa && random.nextInt(3) == 0,
                random.nextBoolean(),
                Stream.generate(dice::request).limit(1 + random.nextInt(3)).toList());
    }

    @Override
    public String toString() {
        return "seed %d, key %s, openInView %s, seriesInUse %s%n%s"
                .formatted(
                        seed,
                        key,
                        openInView,
                        seriesInUse,
                        steps.stream().map(step -> "  " + step).collect(Collectors.joining("\n")))
                .replaceAll("\\b(action|propagation|callback|phase|body)=", "");
    }

    private record Dice(Random random, boolean jpa, List<Action> habits) {

        Step request() {
            return switch (random.nextInt(10)) {
                case 0, 1 -> step(3);
                case 2, 3 -> new Retry(Propagation.REQUIRED, body(2));
                default -> new Call(Propagation.REQUIRED, body(3));
            };
        }

        List<Step> body(int depth) {
            return Stream.generate(() -> step(depth))
                    .limit(1 + random.nextInt(4))
                    .toList();
        }

        Step step(int depth) {
            if (depth == 0) {
                return action();
            }
            return switch (random.nextInt(20)) {
                case 0, 1 -> new Call(oneOf(Propagation.values()), body(depth - 1));
                case 2 -> new Catch(List.of(new Call(oneOf(Propagation.values()), body(depth - 1))));
                case 3 -> new Catch(body(depth - 1));
                case 4 ->
                    new Catch(List.of(new Retry(oneOf(Propagation.REQUIRES_NEW, Propagation.NESTED), body(depth - 1))));
                case 5 -> new Catch(List.of(new Savepoint(random.nextBoolean(), body(depth - 1))));
                case 6, 7 -> new Register(oneOf(Callback.values()), later(depth - 1));
                case 8, 9 -> new Publish(oneOf(TransactionPhase.values()), later(depth - 1));
                case 10 -> random.nextInt(4) == 0 ? new ReadOnly(body(depth - 1)) : new Catch(List.of(action()));
                default -> action();
            };
        }

        /** A callback works by itself, or calls a method that joins, or one with a transaction of its own. */
        List<Step> later(int depth) {
            return switch (random.nextInt(4)) {
                case 0 -> body(depth);
                case 1 -> List.of(new Call(Propagation.REQUIRED, body(depth)));
                case 2 -> List.of(new Call(Propagation.REQUIRES_NEW, body(depth)));
                default -> List.of(new Call(oneOf(Propagation.values()), body(depth)));
            };
        }

        Step action() {
            if (!jpa) {
                return new Do(
                        random.nextInt(10) < 9
                                ? Action.INSERT
                                : oneOf(Action.FAILING_STATEMENT, Action.THROW, Action.SET_ROLLBACK_ONLY),
                        0);
            }
            return new Do(habits.get(random.nextInt(habits.size())), random.nextInt(2));
        }

        @SafeVarargs
        final <T> T oneOf(T... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
