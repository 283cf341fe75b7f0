package io.github.snowflakeid.series.internal;

import static io.github.snowflakeid.series.internal.SeriesRows.NONE;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.numbering.Periods;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a series, for one call on one scope.
 *
 * <p>The lock on the period's row is what keeps a series whole. The statement that raises the number takes that lock, and
 * only the end of the caller's transaction frees it. So a call first adds its count to the row, which is all that the
 * usual call needs. Then, holding the lock, it checks the rules, and corrects the row if the numbers must begin
 * elsewhere. A call that is refused puts every row back as it found it, because the caller may still commit.
 *
 * <p>Other state lives in rows with other period keys. A call writes them only after it has locked its period's row.
 */
final class Numbering {

    /** Stored format: the row that says that a view chose this scope's reset. */
    static final String OWN_RULE = "own";

    /** The first of the numbers that a call got, and their date. */
    record Taken(long number, LocalDate date) {}

    /** The row of a period, which this call has locked. {@code last} is the value that it had before. */
    private record Locked(String period, LocalDate date, long last) {}

    private final SeriesSettings settings;
    private final View view;
    private final Periods periods;
    private final SeriesRows rows;

    /** The transaction is null for a call that only reads. */
    Numbering(SeriesSettings settings, View view, DataSource database, @Nullable OpenTransaction transaction) {
        boolean mayMixTenants = view.scope.key() == null && !settings.shared;
        if (mayMixTenants && !view.fillsEntities) {
            Tenants.refuseInATenantsSession(settings);
        }
        this.settings = settings;
        this.view = view;
        periods = view.periods();
        rows = new SeriesRows(settings, view, database, transaction, mayMixTenants);
    }

    Taken take(int count) {
        Locked row = lockAndDate(count);
        long first = putBackIfRefused(row, () -> {
            long next = firstAfter(row.last(), row.period(), count);
            if (settings.chronological) {
                advanceDate(row.period(), row.date());
            }
            return next;
        });
        if (first != row.last() + 1) {
            rows.set(row.period(), first + count - 1);
        }
        recordOwnRule(row.last());
        return new Taken(first, row.date());
    }

    Taken preview() {
        LocalDate date = date();
        String period = periods.of(date);
        long first = firstAfter(rows.read(period), period, 1);
        if (settings.chronological) {
            requireNoFall(rows.read(latestDateOf(period)), date);
        }
        return new Taken(first, date);
    }

    OptionalLong last() {
        long last = rows.read(periods.of(date()));
        return isNumber(last) ? OptionalLong.of(last) : OptionalLong.empty();
    }

    void continueAfter(long wanted) {
        Locked row = lock(date(), 1);
        long last = putBackIfRefused(row, () -> {
            requireSameRule(row.last(), row.period());
            if (wanted > row.last()) {
                recordTakeOver(row, wanted);
            }
            return Math.max(row.last(), wanted);
        });
        rows.set(row.period(), last);
        recordOwnRule(row.last());
    }

    /** Adds the count to the row of the date's period, which may mean a wait for earlier writers. */
    private Locked lock(LocalDate date, int count) {
        String period = periods.of(date);
        long start = System.nanoTime();
        try {
            return new Locked(period, date, rows.add(period, count));
        } finally {
            settings.meters.waited(System.nanoTime() - start);
        }
    }

    /** Like {@link #lock}, but the date is read again once the row is locked, so that dates rise with the numbers. */
    private Locked lockAndDate(int count) {
        Locked row = lock(date(), count);
        LocalDate now = date();
        if (!periods.of(now).equals(row.period())) {
            // The period ended during the wait. A second wait cannot be long enough to outlast the new period too.
            rows.set(row.period(), row.last());
            row = lock(now, count);
            now = date();
        }
        return periods.of(now).equals(row.period()) ? new Locked(row.period(), now, row.last()) : row;
    }

    /** An error of the database needs no such care, because {@link SeriesRows} then forbids the commit. */
    private long putBackIfRefused(Locked row, LongSupplier rules) {
        try {
            return rules.getAsLong();
        } catch (IllegalStateException | SettingException refused) {
            rows.set(row.period(), row.last());
            throw refused;
        }
    }

    /** A period may move up only while its last number is one that was taken over, and not one that it has issued. */
    private void recordTakeOver(Locked row, long wanted) {
        String key = takenOverIn(row.period());
        long takenOver = rows.add(key, 1);
        if (isNumber(row.last()) && row.last() != takenOver) {
            rows.set(key, takenOver);
            throw refusal(
                    "has issued numbers up to " + row.last() + " in the period " + row.period()
                            + ", so continuing after " + wanted + " would leave a gap.",
                    "Call continueAfter before a period's first number. To begin an approved range, use range.");
        }
        rows.set(key, wanted);
    }

    private LocalDate date() {
        return view.date != null ? view.date : periods.dateAt(settings.clock.millis());
    }

    /** {@code continueAfter(0)} stores a 0 that is no number. */
    private boolean isNumber(long last) {
        return last > 0 || (last == 0 && view.first == 0);
    }

    private long firstAfter(long last, String period, int count) {
        requireSameRule(last, period);
        long first = Math.max(last + 1, view.first);
        if (last >= view.last || count - 1 > view.last - first) {
            throw refusal(
                    "has " + (last >= view.last ? 0 : view.last - first + 1)
                            + " numbers left in its range, which ends at " + view.last + ", and was asked for " + count
                            + ".",
                    "Have a new range approved, and pass it to range(first, last).");
        }
        return first;
    }

    /** Another reset takes the same dates' numbers from other rows, so it would begin again without a word. */
    private void requireSameRule(long last, String period) {
        List<String> rules = last == NONE ? rows.rulesBeside(period) : List.of();
        if (!rules.isEmpty() && !rules.contains(view.storedRule())) {
            throw SeriesTable.changedRule(settings, rules.get(0), view.storedRule());
        }
    }

    /** Start-up then knows that this scope does not follow the declared reset. */
    private void recordOwnRule(long last) {
        if (last == NONE && view.hasOwnRule) {
            rows.add(OWN_RULE, 1);
            rows.set(OWN_RULE, 0);
        }
    }

    private void advanceDate(String period, LocalDate date) {
        // Adding to the row gives its latest value, where a plain read could come from an old snapshot.
        long latest = rows.add(latestDateOf(period), 1);
        rows.set(latestDateOf(period), Math.max(latest, stored(date)));
        requireNoFall(latest, date);
    }

    private void requireNoFall(long latest, LocalDate date) {
        if (stored(date) < latest) {
            throw refusal(
                    "is chronological and has a document of "
                            + LocalDate.of((int) latest / 10_000, (int) latest / 100 % 100, (int) latest % 100)
                            + ", so it refuses one of " + date + ".",
                    "Give the document that date or a later one.");
        }
    }

    /** Stored format: a date as the number {@code yyyyMMdd}. */
    private static long stored(LocalDate date) {
        return Long.parseLong(date.format(DateTimeFormatter.BASIC_ISO_DATE));
    }

    /** Stored format: the row with the period's latest date. */
    private static String latestDateOf(String period) {
        return "d" + period.replace("-", "");
    }

    /** Stored format: the row with the number that {@code continueAfter} was last given. */
    private static String takenOverIn(String period) {
        return "t" + period.replace("-", "");
    }

    private IllegalStateException refusal(String problem, String fix) {
        return new IllegalStateException(Messages.of(settings.title + " " + problem, fix));
    }
}
